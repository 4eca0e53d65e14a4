"""Negative controls: a randomised treatment has no link to anything that was measured before it."""

from benchmarks.real_tables.analysis import discoveries
from benchmarks.real_tables.tables import half_of

# Each trial's treatment, then its baseline columns. Model-labelled from the tables' documentation.
TRIALS = {
    "survival/colon": "rx: sex age obstruct perfor adhere nodes differ extent surg node4",
    "survival/pbc": "trt: age sex ascites hepato spiders edema bili chol albumin copper alk.phos ast trig platelet",
    "survival/pbcseq": "trt: age sex",
    "survival/veteran": "trt: celltype karno diagtime age prior",
    "survival/cgd": "treat: sex age height weight inherit steroids propylac",
    "survival/diabetic": "trt: laser age",
    "medicaldata/licorice_gargle": "treat: preOp_gender preOp_asa preOp_calcBMI preOp_age preOp_mallampati "
    "preOp_smoking preOp_pain",
    "medicaldata/opt": "Group: Clinic Age Black White Nat.Am Asian Hisp Education Hypertension Diabetes BMI Prev.preg",
    "medicaldata/laryngoscope": "Randomization: age gender asa BMI Mallampati",
    "medicaldata/supraclavicular": "group: gender bmi age",
    "medicaldata/indo_rct": "rx: site age risk gender sod pep recpanc",
    "medicaldata/strep_tb": "arm: gender baseline_condition baseline_temp baseline_esr baseline_cavitation",
    "mosaicData/HELPrct": "treat: age sex cesd homeless mcs pcs racegrp substance",
    "causaldata/nsw_mixtape": "treat: age educ black hisp marr nodegree re74 re75",
    "causaldata/black_politicians": "treat_out: leg_black totalpop medianhhincom blackpercent leg_senator south",
    "AER/ResumeNames": "ethnicity: quality city jobs experience honors volunteer military holes school email college",
}


def trials(half):
    """Each table's treatment and baseline columns."""
    split = {name: text.split(": ") for name, text in TRIALS.items() if half_of(name) == half}
    return {name: (treatment, baseline.split()) for name, (treatment, baseline) in split.items()}


def baseline_links(treatment, baseline, links):
    linked = {end for link in discoveries(links) if treatment in (link.x, link.y) for end in (link.x, link.y)}
    return [column for column in baseline if column in linked]
