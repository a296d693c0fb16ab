package dev.weir.entities;

import dev.weir.core.Names;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.entities.values.ValueKind;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds the matching rules from a contract, or from the file that {@code --rules} names.
 *
 * @param kinds by column, in place of what would be recognised
 * @param mustMatch groups of columns that make a match when all of them are equal
 * @param neverMatch columns in which no entity may have two values
 * @param golden by column or {@link #OTHERS}, how its golden value is chosen
 * @param source the column that names sources with no duplicates of their own
 * @param deduplicated whether no input has duplicates of its own
 */
public record EntityRules(
    Map<Node, ValueKind> kinds,
    List<List<Node>> mustMatch,
    List<Node> neverMatch,
    Map<Node, GoldenRule> golden,
    @Nullable Node source,
    boolean deduplicated) {
  public static final EntityRules NONE =
      new EntityRules(Map.of(), List.of(), List.of(), Map.of(), null, false);
  static final List<String> KEYS =
      List.of("columns", "must_match", "never_match", "golden", "source", "deduplicated");
  static final String OTHERS = "*";

  public static EntityRules read(Path file) {
    return read(
        YamlParser.parse(ConfigFile.read(file, file.toString()), file.toString()).allowing(KEYS));
  }

  static EntityRules read(Node node) {
    Map<Node, ValueKind> kinds = new LinkedHashMap<>();
    entries(node, "columns")
        .forEach(entry -> kinds.put(entry.key(), entry.value().oneOf("kind", ValueKind.class)));
    Map<Node, GoldenRule> golden = new LinkedHashMap<>();
    entries(node, "golden")
        .forEach(entry -> golden.put(entry.key(), GoldenRule.read(entry.value())));
    return new EntityRules(
        kinds,
        node.oneOrMore("must_match").stream().map(Node::oneOrMore).toList(),
        node.oneOrMore("never_match"),
        golden,
        node.get("source").orElse(null),
        node.bool("deduplicated", false));
  }

  private static Collection<Node.Entry> entries(Node node, String key) {
    return node.get(key).map(Node::entries).orElse(List.of());
  }

  public EntityRules withSource(Node column) {
    return new EntityRules(kinds, mustMatch, neverMatch, golden, column, deduplicated);
  }

  /** Returns the known column that a user named, whatever its case and punctuation. */
  static String column(Node name, List<String> known) {
    String text = name.text();
    return find(text, known)
        .orElseThrow(
            () -> name.error("there is no column '" + text + "'. " + Names.suggest(text, known)));
  }

  static Optional<String> find(String name, List<String> known) {
    return Names.matching(name, known).stream().findFirst();
  }
}
