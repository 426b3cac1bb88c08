SELECT *, {{ will_churn() }} AS will_churn
FROM {{ ref('customers') }}
