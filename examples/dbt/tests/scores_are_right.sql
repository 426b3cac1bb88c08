SELECT * FROM {{ ref('scored_customers') }} WHERE will_churn <> churned
