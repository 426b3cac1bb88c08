"""Which columns tell the length of a stay? The table is Hanamura's (2017), after Tsumoto."""

import pandas as pd

import sqlmine

patients = pd.DataFrame(
    [
        (1, "20-29", "female", "chronic illness", "mild", "no", "medium"),
        (2, "20-29", "male", "chronic illness", "mild", "yes", "long"),
        (3, "20-29", "male", "fever", "severe-chronic", "no", "long"),
        (4, "10-19", "male", "fever", "severe-chronic", "no", "long"),
        (5, "20-29", "female", "chronic illness", "severe-acute", "no", "short"),
        (6, "10-19", "male", "typhoid", "severe-acute", "no", "short"),
    ],
    columns=["record", "age", "sex", "disease", "symptom", "smoking", "stay"],
)

print(sqlmine.approximations(patients, target="stay", columns="symptom"), end="\n\n")
found = sqlmine.reducts(patients, target="stay", key="record", method="bottom-up", trace=True)
print(found, found.trace.to_string(index=False), sep="\n\n", end="\n\n")
model = sqlmine.rough_rules(patients, target="stay", key="record", method="all")
print(model, model.table("local_reducts").to_string(index=False), sep="\n\n")
