"""Conversations in version 3 of Yarn Spinner's language.

The `yarnspinner` crate compiles version 2.5, which has no detours, `once` or groups, so the
language is read here. `parsing` makes a tree of each file, `lines` gives each line its speaker and
id, `program` checks and links the trees, and `running` plays them.
"""
