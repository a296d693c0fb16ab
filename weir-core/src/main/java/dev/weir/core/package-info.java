/**
 * Holds the small tools that every package uses, such as errors, JSON and wording. The packages
 * below this one form layers, and each uses only those before it:
 *
 * <ol>
 *   <li>basics: sql, config, text, lineage, store, http, parquet
 *   <li>data: engine, input, plan, typing, result
 *   <li>checks: check, catalog, builtin, validation
 *   <li>definitions: settings, origin, contract, project, sensitivity, reference
 *   <li>judging a delivery, and its record: gate, history, journal
 * </ol>
 */
package dev.weir.core;
