package dev.weir.pipeline.erase;

import dev.weir.core.check.Dataset;
import dev.weir.core.contract.Contract;
import dev.weir.lake.catalog.Delivery;
import java.util.List;
import java.util.Map;

/**
 * The records that an erasure takes from the raw copies of one table.
 *
 * @param contract the one under which they were read
 * @param positions for each file or range that loses records, their ascending positions when that
 *     delivery is read alone. A folder is not among them, but its files are.
 * @param keys the distinct keys of which every version goes; without columns if there is no key
 * @param values texts that identify the erased rows, such as e-mail addresses, in lower case
 * @param columns those that the condition names
 */
record ErasedRecords(
    Contract contract,
    Map<Delivery, long[]> positions,
    Dataset keys,
    List<String> values,
    List<String> columns) {}
