"""Support for Qwen Code."""
