"""The rules that separate what the user typed from what they pasted."""

from __future__ import annotations

from skillstack.language.tokens import is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

_OUTPUT_LINE = r"""(?x) ^(?:
    >|[$❯➜]\ |[\u2500-\u257f]|\[\d\d/\d\d/\d
  | //|/\*|\#!|[+-][^\s+-]|\+\s|[\[{]\s*["{]|"[\w-]+":|</?\w[^>]*+>\s*(<|$)
  | \W{0,2}(\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2}\ +\d+\ \d\d:\d\d|\d+\.\d+\.\d+\.\d+\ )
  | \W{0,4}(TRACE|DEBUG|INFO|WARN(ING)?|ERROR|FATAL|FAIL(ED)?|PASS(ED)?|E\ \ )\b
  | \[(trace|debug|info|warn(ing)?|error)\]|(level|time|ts)=|npm\ (ERR|WARN|error|warn)
  | ([\w.]*(Error|Exception|Warning)|error(\[\w+\])?|warning|panic|fatal|Caused\ by):
  | Exception\ in\ |File\ "|at\ \S+(\ ?\(.*\)|:\d+)$|goroutine\ \d|\S+\.\w+:\d+(:|\ \+|$)
  | (async\ )?(def|fn|func|function)\ [\w.]*\(|(const|let|var)\ \w+\ ?[=:]|class\ \w+[(:]
  | from\ [\w.]+\ import\ |import\ [\w.]+$|[\w.\[\]]+\ [:+]?=\ \S|[\w.]+\(.*\)$|return\ \S+$
)"""
_FAILURE = r"""(?mx)
    Traceback\ \(most | \b[A-Z]\w*(Error|Exception|RuntimeWarning)(:\ |\ in\ |\ at\ |$) | ^[ \t]++at\ .*:\d+\)?$
  | (^|\W\ ?|\d\ |(parse|syntax|type|runtime|compile|build)\ )(?i:error|fatal|panic)(\[\w+\]|\ [A-Z]+\d+)?:\ +[^\s{\["']
  | goroutine\ \d+\ \[ | panicked\ at | npm\ (ERR!|error) | \.\w+:\d+:\d+:\ (?!warning|note) | \bTS\d{4}:
  | \b(FAIL(ED|URE)?|ERROR|FATAL|DATA\ RACE|E[A-Z]{2,}(ENT|USE|USED|CES|OUT))\b | \(fail\) | [✗✘✖❌×]\ \w
  | \b[1-9]\d*\ (failed|failing|errors?)\b | ^[^\w\n]*+Error\ \w+ing\b
  | (?i:segmentation\ fault | command\ not\ found | permission\ denied | connection\ refused | no\ such\ file
      | internal\ server\ error | uncaught\  | cannot\ (find|import|resolve|read\ propert) | timed\ out
      | is\ not\ (defined|a\ function) | exit(ed\ with)?\ (code|status):?\ [1-9]
      | (^|[:"`|\]-]\ ?)(failed|unable)\ to\ (?!.*(%[wvs]|\$\{)))
"""
_CODE_ENDINGS = ("{", "}", ");", "};", "];", "):")
_DIFF_STARTS = ("@@ ", "diff --git ", "--- a/", "+++ ")
_REQUEST_HEADINGS = ("\n## My request", "\n## My Request")
# The marks between which a host pastes the files that the user attached.
_ATTACHMENTS = (("--- Content from referenced files ---", "--- End of content ---"), ('<file name="', "</file>\n"))
_FRAMES = ("Traceback (most", "at ", "goroutine ")
_FAILURE_LINES = 3
_LIST_MARKS = "-*•0123456789"


def typed_text(prompt: str) -> str:
    """Return what the user typed: the prompt without code blocks, program output and long quotations."""
    text = prompt.replace("\r\n", "\n").replace("\r", "\n")
    if any(sign in text for sign in ("```", "~~~", "<", "[skillstack]")):
        text = _without_blocks(text)
    for start in ("@@ -", "Traceback (most"):
        text = text.replace(start, "\n" + start)
    may_hold_output = (
        "\n" in text.strip() or not text[:1].isalpha() or text[:4].isupper() or ":" in text.partition(" ")[0]
    )
    if may_hold_output:
        text = "\n".join(_typed_lines(text.split("\n")))
    return _without_quotations(text)


def failure_lines(prompt: str) -> list[str]:
    """Return the first lines that state an error or a failed test, or else the first frames of a stack trace."""
    import re

    states_failure = re.compile(_FAILURE).search
    lines = (line[:300] for line in prompt.splitlines() if not line.startswith(("+", "-", "@@")) or "FAIL" in line)
    found = list(dict.fromkeys(line.strip() for line in lines if states_failure(line)))
    messages = [line for line in found if not line.startswith(_FRAMES)]
    return (messages or found)[:_FAILURE_LINES]


def own_part(prompt: str) -> str:
    """Return the prompt without attached files, and without the open files and selection that an editor adds."""
    for opening, closing in _ATTACHMENTS:
        before, found, rest = prompt.partition(opening)
        if found and closing in rest:  # The last closing mark counts, since a file's own text may hold one.
            prompt = f"{before}\n{rest.rpartition(closing)[2]}".strip()
    for heading in _REQUEST_HEADINGS:
        if heading in prompt and prompt.lstrip().startswith("#"):
            return prompt.rpartition(heading)[2].partition(":")[2]
    return prompt


def _without_blocks(text: str) -> str:
    """Return the text without code fences, comments, tagged blocks and quoted hints."""
    import re  # It is imported late, because a plain prompt needs no pattern.

    text = re.sub(r"(?s)(`{3}|~{3})[`~]*+.*?(?:\1[`~]*+|\Z)|<!--.*?(?:-->|\Z)", "\n", text)
    text = re.sub(r"\[skillstack\].*+(?:\n\s*+- (?=.*\.md).*+)*+", "", text)
    last_closing = {found[1]: found.start() for found in re.finditer(r"</([\w-]++)>", text)}
    kept, done = [], 0
    for opening in re.finditer(r"<([a-z]++[-_][\w-]{1,40}+|pre|code|log)\b[^>]{0,200}+>", text):
        if opening.start() >= done and last_closing.get(opening[1], -1) >= opening.end():
            kept.append(text[done : opening.start()])
            done = text.index(f"</{opening[1]}>", opening.end()) + len(f"</{opening[1]}>")
    return "\n".join([*kept, text[done:]])


def _typed_lines(lines: list[str]) -> list[str]:
    """Return the lines that do not look like code, a diff or program output."""
    import re

    is_output = re.compile(_OUTPUT_LINE).match
    typed: list[str] = []
    in_diff = in_output = False
    for line in lines:
        bare = line.strip()
        if not bare:
            in_output = False
            continue
        in_diff = bare.startswith(_DIFF_STARTS) or (in_diff and line.startswith(("+", "-", " ", "\\", "index ")))
        indented = line[0].isspace() and (in_output or (bool(typed) and line.startswith(("    ", "\t"))))
        in_output = bool(
            in_diff
            or (indented and (in_output or bare[0] not in _LIST_MARKS))
            or bare.startswith("Traceback (most")
            or bare.endswith(_CODE_ENDINGS)
            or is_output(bare[:500])
            or (len(lines) > 1 and _is_mostly_symbols(bare[:500]))
        )
        if not in_output:
            typed.append(bare)
    return typed


def _is_mostly_symbols(line: str) -> bool:
    """Return True if under half of the line's parts are plain words.

    This catches tables, logs and commands, which have too many forms to list.
    """
    chunks = [chunk.strip(".,;:!?()\"'*") for chunk in line.split() if chunk[0] not in "@`"]
    plain = sum(chunk.replace("'", "").replace("-", "", 1).isalpha() and chunk[0] != "-" for chunk in chunks)
    return len(chunks) > 3 and 2 * plain < len(chunks) and not any(map(is_unspaced, line))


def _without_quotations(text: str) -> str:
    """Return the text without its long quotations.

    A quoted term is part of the request, so it stays. A quoted sentence, or several quoted words after a colon, is
    only material to work on.
    """

    def keep_terms(found: re.Match[str]) -> str:
        introduced = text[max(0, found.start() - 10) : found.start()].rstrip().endswith((":", "："))
        quotation = found[0]
        # In text without spaces, four characters count as one word.
        word_count = len(quotation.split()) if " " in quotation else len(quotation) // 4
        most_words = 1 if introduced or quotation[0] == "`" else 2
        return quotation if quotation == whole or word_count <= most_words else " "

    if not text.isascii():
        for mark in "“”«»「」":
            text = text.replace(mark, '"')
    whole = text.strip()
    if '"' in text or "`" in text or ": '" in text:
        import re

        return re.sub(r""""[^"]*"|`[^`\n]*`|(?<=: )'[^\n]{1,500}'(?!\w)""", keep_terms, text)
    return text
