"""What the markers of the common sets are called: Plug-in Gait, CAST and IOR, Helen Hayes, OpenSim, HBM and others."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# A label is a side and one of these, with case and punctuation ignored.
_NAMES = {
    "asis": "ASI ASIS IAS FWT FRONTWAIST",
    "psis": "PSI PSIS IPS BWT BACKWAIST",
    "crest": "ILIACCREST ICT ILCR IC ILC",
    "hip": "HJC HIPJC HIPCENTER HIPCENTRE FEP",
    "trochanter": "GTR GT FTC TRO TROC TROCH GTRO GTROC TROCHANTER GREATERTROCHANTER HIP",
    "knee": "KJC KNEEJC KNEECENTER KNEECENTRE FEO",
    "knee_outer": "KNE KNEE FLE LEP LE LFE LFC LEK LKN KNL LKNEE KNEELAT KNEELATERAL LATKNEE LATERALKNEE KNEEOUT",
    "knee_inner": "KNM FME MEP ME MFE MFC MEK MKN MKNE KNEM MKNEE KNEEMED KNEEMEDIAL MEDKNEE MEDIALKNEE KNEEIN",
    "ankle": "AJC ANKLEJC ANKLECENTER ANKLECENTRE TIO",
    "ankle_outer": "ANK ANKLE FAL LML LM LMA LMAL MAL ANL LANKLE ANKLELAT ANKLELATERAL LATANKLE LATMAL ANKLEOUT",
    "ankle_inner": "MED TAM MML MM MMA MMAL ANM MANK ANKM MANKLE ANKLEMED ANKLEMEDIAL MEDANKLE MEDMAL ANKLEIN",
    "heel": "HEE HEEL CAL CALC CA FCC CALCANEUS",
    "toe": "TOE TOES MT2 FM2 SM SMH MET2 MTH2 2MT MT3 MET META FOREFOOT",
    "toe_inner": "MT1 FM1 FM FMH MET1 MTH1 1MT 1ST META1 TOEMED MEDTOE TOEIN D1MT",
    "toe_outer": "MT5 FM5 VM VMH MET5 MTH5 5MT 5TH META5 5META TOELAT LATTOE TOEOUT D5MT SMALLTOE",
    "tip": "TOETIP HLX HAL HALLUX BIGTOE FOOTINDEX",
    "shoulder": "SJC SHO SHOULDER AC ACR ACRO ACROMION ACROMIUM SAE SAT CAJ SHOULDERTOP",
    "elbow_outer": "EJC ELB ELBOW EL EP HLE LEE LELBOW ELBOWLAT ELBOWOUT",
    "elbow_inner": "EM HME MEE MELB MELBOW ELBOWMED",
    "wrist_outer": "WJC WRA WR WRI WRIST WL RSP LW LWRIST WRISTLAT WRISTOUT",
    "wrist_inner": "WRB WM USP MW MWRIST WRISTMED WRISTIN",
}
_SITES = {name: site for site, names in _NAMES.items() for name in names.split()}
_SACRUM = ("SACR", "SAC", "SACRUM", "SACRAL", "VSAC", "VSACR", "VSACRAL", "MIDPSIS", "MIDPSI")
_CLUSTERS = {
    "thigh": re.compile(r"THIGH[A-Z]*\d?|THI?\d?|TH(AP|AD|LD)"),
    "shank": re.compile(r"SHANK[A-Z]*\d?|(SH|SK|SHK|TIB|SHIN)\d?|TI(AP|AD)|TTC?|HF|FAX"),
}


class Site(NamedTuple):
    name: str  # one of _NAMES or _CLUSTERS, or "sacrum"
    side: int
    skipped: int  # words of the label that were taken for a prefix


def subjects(labels: Sequence[str]) -> dict[str, list[int]]:
    """The markers of each person, by the name before the colon. A name with nothing on a foot is a thing's."""
    groups: dict[str, list[int]] = {}
    for index, label in enumerate(labels):
        groups.setdefault(label.rpartition(":")[0].strip(), []).append(index)

    def has_feet(group: list[int]) -> bool:
        return any((site := site_of(labels[index])) and site.name.startswith(("heel", "toe")) for index in group)

    people = {name: group for name, group in groups.items() if has_feet(group)}
    return people if len(people) > 1 else {next(iter(people), ""): list(range(len(labels)))}


def site_of(label: str) -> Site | None:
    words = re.findall(r"[A-Z0-9]+", label.rpartition(":")[2].upper())
    if words[-1:] == ["STUDY"]:  # OpenCap's suffix
        words.pop()
    for skipped in range(len(words)):
        joined = "".join(words[skipped:])
        if joined in _SACRUM:
            return Site("sacrum", 0, skipped)
        for side, word in enumerate(("LEFT", "RIGHT")):
            names = [joined.removeprefix(word), joined.removesuffix(word), joined.removeprefix(word[0])]
            if words[-1] == word[0]:  # Only a word of its own, or HEEL would be the left HEE.
                names.append(joined[:-1])
            for name in (name for name in names if name != joined):
                clusters = (cluster for cluster, pattern in _CLUSTERS.items() if pattern.fullmatch(name))
                if site := _SITES.get(name) or next(clusters, None):
                    return Site(site, side, skipped)
    return None
