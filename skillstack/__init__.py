"""Profile-first skill routing. The command line is the public interface; these modules are not."""

__version__ = "0.2.0"
