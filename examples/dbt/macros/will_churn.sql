{# Between the raw tags is the output of `sqlmine to-sql`. docs/pipelines.md says how to renew it. #}
{% macro will_churn() %}{% raw %}
CASE WHEN "visits" <= 2 AND CAST("plan" AS TEXT) COLLATE "C" = 'free' THEN TRUE ELSE FALSE END
{% endraw %}{% endmacro %}
