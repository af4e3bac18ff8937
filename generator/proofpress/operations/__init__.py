"""Each operation as one typed function, for every interface to call."""
