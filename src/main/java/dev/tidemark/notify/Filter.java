package dev.tidemark.notify;

import java.util.List;

/**
 * Which events a receiver gets.
 *
 * @param id changes with anything here, and with the receiver's address
 * @param events whole names
 * @param jobs empty for any
 * @param loads empty for any
 */
record Filter(String id, List<String> events, List<String> jobs, List<String> loads) {}
