package dev.tidemark.benchmark;

/** How long something took, and how much write-ahead log the server wrote meanwhile. */
public record Timing(double seconds, long walBytes) {}
