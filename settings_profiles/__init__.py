"""Settings to choose with CRAWLER_PROFILE=name[,name]. Each is laid over `default`; a later one wins."""
