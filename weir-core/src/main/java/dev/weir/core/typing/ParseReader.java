package dev.weir.core.typing;

import dev.weir.core.config.Node;
import dev.weir.core.sql.Type;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads a contract's {@code parse}: one spelling, or a list of them. */
final class ParseReader {
  private ParseReader() {}

  static Spelling read(Node parse, Type type) {
    Set<Spelling> members = new LinkedHashSet<>();
    Set<String> labels = new LinkedHashSet<>();
    for (Node entry : parse.oneOrMore()) {
      if (entry.text().equalsIgnoreCase(Spelling.ISO)) {
        labels.add(Spelling.ISO);
      } else {
        Spelling one = type.isNested() ? ofLeaves(entry, type) : one(entry, type, parse);
        members.add(one);
        labels.add(one.label());
      }
    }
    if (labels.contains(Spelling.ISO)) {
      members.addAll(plain(parse, type, members));
    } else if (members.size() == 1) {
      return members.iterator().next();
    }
    return new SpellingList(List.copyOf(labels), List.copyOf(members));
  }

  /** In a list or struct, iso goes with the kinds of leaf that the other entries spell, or all. */
  private static List<Spelling> plain(Node parse, Type type, Set<Spelling> others) {
    List<Spelling> plain =
        type.leaves().stream()
            .filter(leaf -> Spelling.plain(leaf).suits(leaf))
            .filter(leaf -> others.isEmpty() || others.stream().anyMatch(one -> one.suits(leaf)))
            .map(Spelling::plain)
            .toList();
    if (plain.isEmpty()) {
      throw parse.error("cannot use 'parse: " + Spelling.ISO + "': " + notFor(type) + ".");
    }
    return plain;
  }

  private static Spelling one(Node entry, Type type, Node parse) {
    try {
      return one(entry.text(), type);
    } catch (IllegalArgumentException e) {
      String hint =
          parse.kind() == Node.Kind.LIST ? " In a list, quote a spelling that has a comma." : "";
      throw entry.error("cannot use 'parse: " + entry.text() + "': " + e.getMessage() + "." + hint);
    }
  }

  private static Spelling one(String text, Type type) {
    if (type.isNumber()) {
      return NumberExample.read(text, type);
    }
    if (type.isTime()) {
      return text.startsWith(EpochSpelling.PREFIX)
          ? EpochSpelling.declared(text)
          : TimeSpelling.declared(text, type);
    }
    if (type.equals(Type.BOOLEAN)) {
      return BooleanSpelling.of(text);
    }
    throw new IllegalArgumentException(notFor(type));
  }

  private static String notFor(Type type) {
    return "it applies to numbers, dates, times and booleans, not to " + type;
  }

  /** Reads an entry for a list or struct, which applies to the leaves that it suits. */
  private static Spelling ofLeaves(Node entry, Type type) {
    for (Type leaf :
        type.leaves().stream().sorted(Comparator.comparing(one -> !one.isTime())).toList()) {
      try {
        return one(entry.text(), leaf);
      } catch (IllegalArgumentException notForThisLeaf) { // Another leaf may take it.
      }
    }
    String reason = "it spells no number, date, time or boolean that " + type + " holds";
    throw entry.error("cannot use 'parse: " + entry.text() + "': " + reason + ".");
  }
}
