package dev.weir.analysis.profile;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.YamlWriter;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.InferredBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.Records;
import dev.weir.core.input.Unpacker;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.core.suggest.ColumnPairing;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds the columns of files whose headers differ, as those of one table. The newest file gives the
 * names and the order.
 *
 * @param columns empty if all files have the same
 */
record MergedLayout(Map<String, Column> columns) {
  static final MergedLayout SAME = new MergedLayout(Map.of());

  /** With more layouts than this, the order of each is not worth another read. */
  private static final int MOST_READ = 20;

  private static final int SAMPLE = 200;

  /**
   * Describes one column.
   *
   * @param guesses the aliases that a person should review
   * @param files those that have it under any of its names
   */
  record Column(List<String> aliases, List<String> guesses, BitSet files, int allFiles) {
    boolean isOptional() {
      return files.cardinality() < allFiles;
    }
  }

  /**
   * Compares the headers of files that are listed from the oldest to the newest.
   *
   * @throws WeirException if some have too little in common to be one table
   */
  static MergedLayout of(EngineSession session, List<DataFile> files, Records all) {
    Map<String, BitSet> having = new LinkedHashMap<>();
    for (String name : all.schema().names()) {
      BitSet with = all.shape(name).filesWithout();
      with.flip(0, files.size());
      having.put(name, with.get(0, files.size()));
    }
    Map<List<String>, Integer> layouts = new LinkedHashMap<>();
    for (int index = files.size() - 1; index >= 0; index--) {
      int file = index;
      layouts.putIfAbsent(
          Lists.filter(having.keySet(), name -> requireNonNull(having.get(name)).get(file)), file);
    }
    layouts.remove(List.<String>of());
    if (layouts.size() <= 1) {
      return SAME;
    }
    Merger merger = new Merger(session, all, having, files.size());
    layouts.forEach(
        (names, file) ->
            merger.add(
                layouts.size() > MOST_READ ? names : header(session, files.get(file), names),
                files.get(file)));
    return new MergedLayout(merger.columns);
  }

  /** Returns the names as one file spells and orders them. */
  private static List<String> header(EngineSession session, DataFile file, List<String> names) {
    List<String> own = InferredBatch.records(session, List.of(file)).schema().names();
    return own.size() == names.size()
            && own.stream().allMatch(name -> Names.matching(name, names).size() == 1)
        ? own
        : names;
  }

  /** Returns the keys under which every file can be read, before any type is known. */
  Map<String, Map<String, Object>> keys() {
    Map<String, Map<String, Object>> keys = new LinkedHashMap<>();
    columns.forEach(
        (name, column) ->
            keys.put(
                name,
                new LinkedHashMap<>(
                    column.aliases().isEmpty()
                        ? Map.of("optional", true)
                        : Map.of("optional", true, "aliases", column.aliases()))));
    return keys;
  }

  boolean isOptional(String name) {
    return columns.containsKey(name) && columns.get(name).isOptional();
  }

  /** Returns a column's lines of YAML. */
  String lines(String name) {
    Column column = columns.get(name);
    if (column == null) {
      return "";
    }
    String review =
        column.guesses().isEmpty()
            ? ""
            : "review: a guess that " + Names.list(column.guesses()) + " means the same";
    String lacking =
        "null for "
            + (column.allFiles() - column.files().cardinality())
            + " of "
            + column.allFiles()
            + " files, which lack it";
    return (column.aliases().isEmpty()
            ? ""
            : "    aliases: " + YamlWriter.list(column.aliases()) + YamlWriter.comment(review))
        + (column.isOptional() ? "    optional: true" + YamlWriter.comment(lacking) : "");
  }

  /** Adds one layout after another, each by comparing it with those before. */
  private static final class Merger {
    final Map<String, Column> columns = new LinkedHashMap<>();
    private final EngineSession session;
    private final Records all;
    private final Map<String, BitSet> having;
    private final int files;
    private final Map<String, String> owners = new HashMap<>();
    private List<String> previous = List.of();

    Merger(EngineSession session, Records all, Map<String, BitSet> having, int files) {
      this.session = session;
      this.all = all;
      this.having = having;
      this.files = files;
    }

    void add(List<String> header, DataFile file) {
      List<String> named = Lists.map(header, this::owner);
      List<String> added = Lists.filter(named, name -> !columns.containsKey(name));
      List<String> gone = Lists.filter(columns.keySet(), name -> !named.contains(name));
      List<ColumnPairing.Pair> pairs =
          Lists.filter(
              new ColumnPairing(previous, named).pair(gone, added, this::fits),
              pair -> pair.evidence() != ColumnPairing.Evidence.OTHER_MEANING);
      long shared =
          named.size()
              - added.size()
              + pairs.stream()
                  .filter(pair -> pair.evidence() == ColumnPairing.Evidence.NAME)
                  .count();
      int fewest = Math.min(named.size(), previous.size());
      if (!previous.isEmpty()
          && shared * 2 <= fewest
          && !Format.ofAll(Unpacker.plain(List.of(file), session, note -> {})).omitsNulls()) {
        throw WeirException.badData(
            file.name()
                + " and the later files have different columns, and too few in common to be one"
                + " table.");
      }
      for (ColumnPairing.Pair pair : pairs) {
        Column column = requireNonNull(columns.get(pair.present()));
        column.aliases().add(pair.delivered());
        column.guesses().add(pair.delivered());
        owners.put(field(pair.delivered()), pair.present());
      }
      for (String name : header) {
        String owner = owner(name);
        owners.put(field(name), owner);
        columns
            .computeIfAbsent(
                owner,
                unused -> new Column(new ArrayList<>(), new ArrayList<>(), new BitSet(), files))
            .files()
            .or(filesWith(name));
      }
      previous = Lists.map(header, this::owner);
    }

    private String field(String name) {
      return Names.matching(name, all.schema().names()).get(0);
    }

    private String owner(String name) {
      return owners.getOrDefault(field(name), name);
    }

    private BitSet filesWith(String name) {
      return requireNonNull(having.get(field(name)));
    }

    /** Where only the place speaks for a pair, the values must also be written alike. */
    private boolean fits(ColumnPairing.Pair pair) {
      if (requireNonNull(columns.get(pair.present()))
          .files()
          .intersects(filesWith(pair.delivered()))) {
        return false;
      }
      String one = usualShape(pair.present());
      String other = usualShape(pair.delivered());
      return pair.evidence() == ColumnPairing.Evidence.PLACE
          ? !one.isEmpty() && one.equals(other)
          : one.isEmpty() || other.isEmpty() || one.contains("9") == other.contains("9");
    }

    /** Returns the most common outline of the first values, such as 9.9 or a-9. */
    private String usualShape(String name) {
      Expr value = Sql.column(field(name));
      Relation first =
          all.rows()
              .where(value.isNotNull())
              .select(value.cast(Type.TEXT).as("text"))
              .first(SAMPLE);
      List<String> shapes =
          Lists.map(
              session.engine().rows(first),
              row ->
                  String.valueOf(row.get("text"))
                      .replaceAll("^-", "")
                      .replaceAll("\\p{L}[\\p{L} ]*", "a")
                      .replaceAll("\\d+", "9"));
      return shapes.stream()
          .max(Comparator.comparingInt(shape -> Collections.frequency(shapes, shape)))
          .orElse("");
    }
  }
}
