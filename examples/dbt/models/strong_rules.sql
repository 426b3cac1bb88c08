SELECT rule, support, confidence, lift
FROM {{ ref('rules') }}
WHERE lift > 2 AND confidence > 0.9
