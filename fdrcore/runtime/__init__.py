"""Progress, threads and caches: what any long job needs."""
