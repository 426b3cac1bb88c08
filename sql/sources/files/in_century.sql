-- The expression for a $date whose year had two digits, moved into the hundred years that end with the $last_year.
$date + TO_YEARS(CAST(FLOOR(($last_year - YEAR($date)) / 100) AS INT) * 100)
