"""The audit, which finds faults in skill files and skill lists that are too long for a host."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from skillstack.checks import overlaps, proofreading, rivals
from skillstack.checks.finding import WORST_FIRST, Finding, Severity
from skillstack.files import Json
from skillstack.hosts.base import UNLOADABLE, Host, Listing
from skillstack.hosts.registry import HOSTS
from skillstack.index.abilities import reading
from skillstack.index.skill import Installed, Issue, Record
from skillstack.routing.signals.similarity import intent_terms
from skillstack.workspace import index_status
from skillstack.workspace.search import listing
from skillstack.workspace.workspace import Workspace

OVERLONG_CHARS = 800
SPEC_DESCRIPTION_CHARS = 1024
VAGUE_BYTES = 40
_STYLE_ONLY = frozenset({"name_mismatch", "missing_name", "unquoted_value"})
# Only a skill's author can act on these findings, and the skill works in spite of them.
_ADVICE = {
    "invalid_name",
    "overlong_description",
    "vague_description",
    "unknown_keys",
    "steals_prompts",
    "missing_boundary",
}


def run(workspace: Workspace, hosts: list[Host], skill_name: str | None = None, *, as_author: bool = False) -> Json:
    """Audit the skills of these hosts, or one skill, and return the report, with the worst findings first.

    Advice for the authors of skills from outside the project is put under `advice`, unless `as_author` is set.
    """
    named = listing.records_named(workspace, skill_name) if skill_name is not None else []
    readers: dict[int, list[Host]] = defaultdict(list)
    unused = set()
    for host in hosts:
        for skill in workspace.inventory(host).skills:
            if _is_unused(skill):
                unused.add(id(skill.record))
            elif skill.is_native:
                readers[id(skill.record)].append(host)
    records = [record for record in workspace.records if readers[id(record)] or id(record) not in unused]
    # The user cannot fix the skills that come with a host.
    own = [record for record in records if record.root.origin != "bundled"]
    findings: list[Finding] = []
    for copies in _by_file(own):
        file_readers = [host for host in hosts if any(host in readers[id(copy)] for copy in copies)]
        findings += _in_file(copies, file_readers)
    entries = listing.entries(workspace, hosts)
    findings += [
        *_duplicates(workspace, records, hosts),
        *overlaps.findings(entries),
        *rivals.findings(workspace, entries),
        *_unhintable(workspace, hosts),
        *_side_files(workspace),
    ]
    budgets = {host.name: host.skills.listing(workspace.inventory(host).skills, workspace.project) for host in hosts}
    for host in hosts:
        if overflow := _overflow(workspace, host, budgets[host.name]):
            findings.append(overflow)
    advice = []
    if named:
        records = named
        findings = _about(named, findings)
    elif not as_author:
        foreign = {record.path for record in records if not record.root.repository}
        advice = [finding for finding in dict.fromkeys(findings) if _is_advice(finding) and finding.path in foreign]
        held_back = set(advice)
        findings = [finding for finding in findings if finding not in held_back]
    findings = sorted(dict.fromkeys(findings), key=lambda finding: WORST_FIRST.index(finding.severity))
    severities = Counter(finding.severity for finding in findings)
    return {
        "skills": len(_by_file(records)),
        "roots": list(dict.fromkeys(record.root.path for record in records)),
        "counts": {severity: severities[severity] for severity in ("error", "warning", "info")},
        "budgets": {name: budget.to_json() for name, budget in budgets.items()},
        "findings": list(map(asdict, findings)),
        "advice": list(map(asdict, advice)),
        "abilities": list(_abilities(named or own, with_empty=bool(named))),
    }


def _abilities(records: list[Record], *, with_empty: bool) -> Iterator[Json]:
    """Yield the facts about what each skill can do. They are no findings, and never fail the audit."""
    # One file may be linked into several folders, each with its own scripts.
    for record in {(record.real_path, record.real_folder): record for record in records}.values():
        facts = reading.of_skill(record).facts
        if facts or with_empty:
            yield {"skill": record.name, "path": record.path, "facts": list(map(asdict, facts))}


def _is_advice(finding: Finding) -> bool:
    """Return True if the finding is for the skill's author. A fault that affects an agent is never mere advice."""
    if finding.code in _STYLE_ONLY:
        return finding.severity == "info"
    return finding.code in _ADVICE


def _about(copies: list[Record], findings: list[Finding]) -> list[Finding]:
    """Return the findings about one skill, and add those of a close reading of its files."""
    paths = {record.path for record in copies}
    found = []
    for finding in findings:
        members = finding.members if isinstance(finding, overlaps.Overlap) else ()
        if finding.path in paths or any(member.path in paths for member in members):
            found.append(finding)
    for record, *_ in _by_file(copies):
        for issue in proofreading.issues(record):
            found.append(Finding(issue.code, "warning", issue.message, issue.fix, record.path, record.name))
    return found


def _is_unused(skill: Installed) -> bool:
    """Return True if the skill belongs to a plugin that is switched off."""
    return bool(skill.blocker and skill.blocker.code == "plugin_off")


def _by_file(records: list[Record]) -> list[list[Record]]:
    """Group the records that lead to the same file."""
    groups = defaultdict(list)
    for record in records:
        groups[record.real_path].append(record)
    return list(groups.values())


def _in_file(copies: list[Record], readers: list[Host]) -> Iterator[Finding]:
    """Yield the faults of one skill file. `copies` has a record for each root that leads to the file."""
    by_code = {issue.code: (issue, copy) for copy in copies for issue in copy.issues}
    for issue, record in by_code.values():
        severity, effect = _effect(issue, readers)
        yield Finding(issue.code, severity, f"{issue.message}{effect}", issue.fix, record.path, record.name)
    record = copies[0]
    if record.root.layout != "commands" and record.frontmatter_keys:
        for severity, issue in _against_the_spec(record):
            yield Finding(issue.code, severity, issue.message, issue.fix, record.path, record.name)


def _effect(issue: Issue, readers: list[Host]) -> tuple[Severity, str]:
    """Return an issue's severity, and a sentence that names the hosts it affects ("" if there is none)."""
    if dropping := [host.title for host in readers if issue.code in host.skills.drops]:
        return "error", f" Dropped by {' and '.join(dropping)}."
    if issue.code in UNLOADABLE:
        return "error", ""
    if misreading := [host.title for host in readers if issue.code in host.skills.misreads]:
        return "warning", f" Misread by {' and '.join(misreading)}."
    if dropping := [host.title for host in HOSTS.values() if issue.code in host.skills.drops]:
        return "warning", f" {dropping[0]} would drop it."
    return "info" if issue.code in _STYLE_ONLY else "warning", ""


def _against_the_spec(record: Record) -> Iterator[tuple[Severity, Issue]]:
    """Yield the issues in a skill's name, description and frontmatter keys, each with its severity."""
    if record.name != record.name.lower() or not re.fullmatch(r"[^\W_]+(-[^\W_]+)*", record.name):
        message = f"The name {record.name!r} breaks the Agent Skills specification."
        yield "warning", Issue("invalid_name", message, "Use lower-case letters, digits and single hyphens.")
    length = len(record.description)
    if length > OVERLONG_CHARS:
        beyond = f", past the specification's {SPEC_DESCRIPTION_CHARS:,}" if length > SPEC_DESCRIPTION_CHARS else ""
        fix = f"Keep it to {OVERLONG_CHARS} characters, with the key words first."
        yield "warning", Issue("overlong_description", f"The description has {length:,} characters{beyond}.", fix)
    elif "description" in record.frontmatter_keys and (
        len(record.description.encode(errors="replace")) < VAGUE_BYTES or not intent_terms(record.description)
    ):
        message = f"The description says too little: {record.description[:60]!r}."
        yield "warning", Issue("vague_description", message, "Say what it does, on what, and when to use it.")
    if unknown := [key for key in record.frontmatter_keys if key not in proofreading.KNOWN_KEYS]:
        message = f"No agent reads the keys {', '.join(unknown[:5])}."
        yield "info", Issue("unknown_keys", message, "Correct a misspelt one, and move the others under `metadata`.")


def _duplicates(workspace: Workspace, records: list[Record], hosts: list[Host]) -> Iterator[Finding]:
    """Yield a finding for each skill that is in several places, and say which copies each host uses."""
    groups = defaultdict(list)
    for record in records:
        groups[record.plugin, record.name].append(record)
    seen_as = {host: {id(skill.record): skill for skill in workspace.inventory(host).skills} for host in hosts}
    for (_, name), copies in groups.items():
        if len(copies) < 2:
            continue
        uses, is_repeated = [], False
        for host in hosts:
            skills = [seen_as[host][id(copy)] for copy in copies if id(copy) in seen_as[host]]
            loaded = [skill.record.path for skill in skills if skill.loaded and skill.is_native]
            if len(loaded) > 1:
                is_repeated = True
                uses.append(f"{host.title} lists {_all_of(loaded)}")
            elif loaded:
                uses.append(f"{host.title} uses {loaded[0]}")
        used = f" {'; '.join(uses)}." if uses else ""
        places = f"{name} is in {len(copies)} places"
        severity: Severity = "warning" if is_repeated else "info"
        if len({copy.real_path for copy in copies}) == 1:
            issue = Issue("duplicate_link", f"{places}, all links to one file.{used}", "Nothing to do: it counts once.")
        elif len({copy.real_path for copy in copies if not workspace.is_vendored(copy)}) == 1:
            fix = "Nothing to do: they count once. `skillstack profile vendor` updates the copy."
            severity, issue = "info", Issue("duplicate_vendored", f"{name} is vendored in this project.{used}", fix)
        elif len({copy.fingerprint for copy in copies}) == 1:
            issue = Issue("duplicate_identical", f"{places}, as identical copies.{used}", "Keep one, and link to it.")
        else:
            fix = "Keep the one that you mean, or rename the others."
            severity, issue = "warning", Issue("duplicate_differing", f"{places}, and the copies differ.{used}", fix)
        yield Finding(issue.code, severity, issue.message, issue.fix, copies[-1].path, name)


def _all_of(paths: list[str]) -> str:
    """Return "both A and B", or "all of A, B and C"."""
    return f"{'both' if len(paths) == 2 else 'all of'} {', '.join(paths[:-1])} and {paths[-1]}"


def _unhintable(workspace: Workspace, hosts: list[Host]) -> Iterator[Finding]:
    """Yield a warning for each skill that gets no hints because its name is unsafe or taken by another skill."""
    for host in hosts:
        for skill in workspace.inventory(host).skills:
            fault = skill.blocker
            hides_another = fault and fault.code == "shadowed" and skill.record.name != skill.record.folder
            if fault and (fault.code == "unsafe_name" or hides_another):
                yield Finding(fault.code, "warning", fault.message, fault.fix, skill.record.path, skill.name)


def _side_files(workspace: Workspace) -> Iterator[Finding]:
    """Yield the faults in subagent files and in files of example prompts."""
    for agent in workspace.agents:
        yield from (Finding.of(issue, "warning", agent.path) for issue in agent.issues)
    for entry in index_status.corpora(workspace.catalogs)["skills"]:
        if entry["status"] == "conflict":
            fix = "Make its example prompts differ from its negatives and from other skills' examples."
            yield Finding("corpus_conflict", "warning", entry["reason"], fix, entry["path"], entry["name"])


def _overflow(workspace: Workspace, host: Host, shown: Listing) -> Finding | None:
    """Return a warning if the host's skill list has too little room for all descriptions, or None."""
    skills = [skill for skill in workspace.inventory(host).skills if skill.is_listed]
    by_choice = {skill.name for skill in skills if (skill.focus_state or skill.visibility) != "implicit"}
    missing = set(shown.name_only) - by_choice if shown.has_descriptions else set()
    losses = {"lose part of their description": shown.cut, "show only a name": missing, "are left out": shown.dropped}
    if not any(losses.values()) or host.focus_mode(workspace.project):
        return None
    largest = sorted(skills, key=lambda skill: -len(skill.record.description))[:3]
    loss_counts = ", ".join(f"{len(names):,} {loss}" for loss, names in losses.items() if names)
    message = (
        f"{host.title} has about {shown.budget:,} characters for {len(skills):,} skills, so {loss_counts}. "
        f"The longest descriptions: {', '.join(skill.name for skill in largest)}."
    )
    fix = "Disable skills that you never use; `skillstack usage` shows them."
    if host.controls:
        fix += " Or give the project a profile and run `skillstack focus on`."
    return Finding("listing_overflow", "warning", message, fix, str(host.home), host=host.name)
