"""Tests of routing against example prompts."""
