"""Are five textbook rules for a car's value exclusive and exhaustive, and does their order matter?"""

import sqlmine

model = sqlmine.rule_set(
    target="value",
    rules="""
        IF mileage = high THEN low
        IF mileage = low THEN high
        IF air conditioner = working AND engine = good THEN high
        IF air conditioner = working AND engine = bad THEN low
        IF air conditioner = broken THEN low
    """,
)
print(model.check({"mileage": ["high", "medium", "low"]}))
print(model.to_sql())
