//! `tapwright mcp`.
