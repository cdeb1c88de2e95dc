package dev.tidemark.config;

/** A key of the configuration file. The reader, the JSON Schema and the reference all come from these. */
public record Key<T>(String name, Shape<T> shape, String help) {}
