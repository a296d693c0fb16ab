/**
 * Holds the small tools that all packages use, such as errors, JSON and the wording of counts. The
 * other packages form layers. Each may use those that are listed before it, and no later one:
 *
 * <ol>
 *   <li>basics: sql, config, text, lineage, store, http
 *   <li>data: engine, input, parquet, plan, typing, result
 *   <li>checks: check, catalog, builtin, validation
 *   <li>definitions: settings, origin, contract, project, sensitivity, compat
 *   <li>work on a table, and its record: gate, history, pushdown, profile, journal
 * </ol>
 */
package dev.weir.core;
