package dev.weir.pipeline.evaluate.product;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Relation;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.Watermark;
import dev.weir.pipeline.evaluate.draft.TableTimeline;
import dev.weir.pipeline.read.LakeView;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out the watermark as of which a product reads the inputs that {@code align} names.
 *
 * @param cutoff the lowest of their watermarks; null if it aligns none, or must wait
 * @param lagging the input that has that watermark, while another is ahead
 * @param cutoffs for each input, the cutoff as its own watermark spells it
 * @param obstacle why it must wait, as a sentence
 */
public record InputAlignment(
    List<String> inputs,
    @Nullable Watermark cutoff,
    Map<String, Watermark> cutoffs,
    @Nullable TableState lagging,
    @Nullable String obstacle,
    boolean isSensitive) {
  public static InputAlignment of(
      String product, LakeView view, Function<String, TableState> states, Tables rows) {
    List<String> inputs = view.dependencies().aligned(product);
    boolean hides = inputs.stream().anyMatch(input -> isSensitive(input, view, states));
    List<TableState> tables = Lists.map(inputs, states);
    for (TableState table : tables) {
      if (table.watermark() == null) {
        String remedy =
            " If its contract has just gained one, its next delivery gives it that, or: weir replay"
                + " ";
        String obstacle =
            "It waits for "
                + table.name()
                + " to have a watermark."
                + (table.rows() > 0 && table.definition() == null ? remedy + table.name() : "");
        return new InputAlignment(inputs, null, Map.of(), null, obstacle, hides);
      }
    }
    if (tables.stream().map(table -> watermarkOf(table).isTime()).distinct().count() > 1) {
      throw WeirException.invalid(
          "the watermarks of "
              + Names.list(inputs)
              + " mix times and numbers, so they cannot be aligned.");
    }
    if (tables.isEmpty()) {
      return new InputAlignment(inputs, null, Map.of(), null, null, hides);
    }
    Map<String, WatermarkGrain> grains = grainsIfCutByDay(view, tables, rows);
    Function<TableState, Watermark> reached =
        table -> {
          WatermarkGrain grain = grains.get(table.name());
          return grain == null ? watermarkOf(table) : grain.lastWholeDay(watermarkOf(table));
        };
    TableState lowest = Collections.min(tables, Comparator.comparing(reached));
    Watermark cutoff = reached.apply(lowest);
    Map<String, Watermark> cutoffs = new HashMap<>();
    for (TableState table : tables) {
      WatermarkGrain grain = grains.get(table.name());
      Watermark own = grain == null ? cutoff : grain.through(cutoff);
      cutoffs.put(table.name(), own);
      if (table.horizon() != null
          && table.horizon().compareTo(Collections.max(List.of(cutoff, own))) > 0) {
        String obstacle =
            ("It waits for %s to go from %s to %s, the earliest state of %s that the lake has. If"
                    + " %4$s had earlier deliveries, weir replay %4$s recovers their states.")
                .formatted(
                    lowest.name(),
                    shown(cutoff, hides),
                    shown(table.horizon(), hides),
                    table.name());
        return new InputAlignment(inputs, null, Map.of(), lowest, obstacle, hides);
      }
    }
    boolean lags = tables.stream().anyMatch(table -> reached.apply(table).compareTo(cutoff) > 0);
    return new InputAlignment(inputs, cutoff, cutoffs, lags ? lowest : null, null, hides);
  }

  /**
   * Returns each table's grain if all must be read to the end of a day, and otherwise nothing. That
   * is so if a table of dates, which cannot be cut within a day, meets one that tells time in
   * another way.
   */
  private static Map<String, WatermarkGrain> grainsIfCutByDay(
      LakeView view, List<TableState> tables, Tables rows) {
    // Tables that only have manifests, all of which name midnights, agree however they spell them.
    Predicate<TableState> isManifestMidnight =
        table ->
            watermarkOf(table).isMidnight()
                && view.contract(table.name()).load().watermark() == null;
    if (tables.size() == 1
        || !watermarkOf(tables.get(0)).isTime()
        || tables.stream().allMatch(isManifestMidnight)) {
      return Map.of();
    }
    Map<String, WatermarkGrain> grains = new HashMap<>();
    for (TableState table : tables) {
      grains.put(
          table.name(),
          WatermarkGrain.of(view, view.contract(table.name()), watermarkOf(table), rows));
    }
    Set<WatermarkGrain> kinds = Set.copyOf(grains.values());
    return kinds.size() > 1
            && kinds.stream().anyMatch(WatermarkGrain::isDaily)
            && !kinds.equals(Set.of(WatermarkGrain.WHOLE_DAYS, WatermarkGrain.MIDNIGHTS))
        ? grains
        : Map.of();
  }

  /** Tells whether a published table's watermark may be a value of a sensitive column. */
  private static boolean isSensitive(
      String table, LakeView view, Function<String, TableState> states) {
    Contract contract = view.contract(table);
    String column = contract.load().watermark();
    // A product that this run has built may have a column that its contract does not know of yet.
    Map<String, HidingReason> built = new HashMap<>();
    if (column != null && contract.isProduct()) {
      states.apply(table).sensitive().forEach(name -> built.put(name, HidingReason.MARKED));
    }
    return (column != null
            && (!contract.hiddenAmong(List.of(column)).isEmpty()
                || contract.hidden(built).containsKey(column)))
        || view.dependencies().aligned(table).stream()
            .anyMatch(input -> isSensitive(input, view, states));
  }

  public static String shown(Watermark watermark, boolean isSensitive) {
    return isSensitive ? Sample.HIDDEN : watermark.toString();
  }

  private static Watermark watermarkOf(TableState table) {
    return requireNonNull(table.watermark());
  }

  /** Returns the tables, with the aligned ones as of the cutoff. */
  public Tables apply(Tables tables, Function<String, TableTimeline> timelines) {
    Function<String, Relation> rows =
        name -> timelines.apply(name).asOf(requireNonNull(cutoffs.get(name)));
    Tables aligned =
        Tables.lazy(
            Set.copyOf(inputs),
            name -> tables.find(name).map(table -> table.with(rows.apply(name))));
    return cutoff == null ? tables : tables.with(aligned);
  }

  /**
   * Says as of when the inputs are read, and which one lags. It is empty if the product aligns
   * none.
   */
  public String sentence() {
    if (cutoff == null) {
      return "";
    }
    String cause = lagging == null ? "." : ", because " + lagging.name() + " lags.";
    return "It reads " + Names.list(inputs) + " as of " + shown(cutoff, isSensitive) + cause;
  }
}
