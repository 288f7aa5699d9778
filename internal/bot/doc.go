// Package bot does the work on GitHub: one run from its event to its comment, the digest, and the backfill.
package bot
