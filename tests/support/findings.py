"""What `audit` and `doctor` report."""


def findings(machine, *arguments):
    return machine.json(*arguments, code=None)["findings"]


def codes(machine, *arguments):
    return {f["code"]: f["severity"] for f in findings(machine, *arguments) if f["severity"] != "ok"}


def findings_by_code(machine, *flags):
    return {finding["code"]: finding for finding in machine.json("doctor", *flags, code=None)["findings"]}
