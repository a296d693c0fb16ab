package dev.weir.formats.xml;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.sql.Sql;
import dev.weir.formats.RecordLookalikes;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamConstants;
import org.jspecify.annotations.Nullable;

/** Summarises all XML elements at one path, in a tree from which it tells which are the records. */
final class XmlOutline {
  private static final int MOST_NAMES = 100_000;
  private static final String ANY_NAME = "*";

  private final List<String> path;
  private final Map<String, XmlOutline> children = new LinkedHashMap<>();
  private final Set<String> attributes = new LinkedHashSet<>();
  private long count;
  private boolean hasText;

  private XmlOutline(List<String> path) {
    this.path = path;
  }

  /** Reads a whole document, and returns its root. */
  static XmlOutline of(XmlEvents events) {
    Deque<XmlOutline> open = new ArrayDeque<>(List.of(new XmlOutline(List.of())));
    int names = 0;
    for (int event = events.next();
        event != XMLStreamConstants.END_DOCUMENT;
        event = events.next()) {
      if (event == XMLStreamConstants.END_ELEMENT) {
        open.pop();
      } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
        open.element().hasText = open.element().hasText || !events.reader.isWhiteSpace();
      } else if (event == XMLStreamConstants.START_ELEMENT) {
        XmlOutline parent = open.element();
        String name = events.reader.getLocalName();
        // Like the names of columns, those of records are the same in any letter case.
        String folded = name.toLowerCase(Locale.ROOT);
        XmlOutline child = parent.children.get(folded);
        if (child == null) {
          child = new XmlOutline(Sql.concat(parent.path, List.of(name)));
          parent.children.put(folded, child);
          names++;
        }
        child.count++;
        for (int i = 0; i < events.reader.getAttributeCount(); i++) {
          if (events.isData(i) && child.attributes.add(events.reader.getAttributeLocalName(i))) {
            names++;
          }
        }
        if (names > MOST_NAMES) {
          throw events.refusal("the file has more than 100,000 different names. Set `record`.");
        }
        open.push(child);
      }
    }
    return open.element().children.values().iterator().next();
  }

  /** Returns the path of the records under this root, which is empty if there are none. */
  List<String> records(ExpectedColumns expected, XmlEvents events) {
    XmlOutline records = likeliest(expected, events);
    if (records == null) {
      return List.of();
    }
    RecordLookalikes names = new RecordLookalikes(records.fields(), expected);
    Predicate<List<String>> fit =
        fields -> names.matchesMost(fields) || names.matchesSparse(fields);
    List<XmlOutline> rivals =
        outside(records)
            .filter(other -> fit.test(other.fields()) || records.isSameKindElsewhere(other))
            .toList();
    if (!rivals.isEmpty()) {
      throw ambiguous(Sql.concat(List.of(records), rivals), events);
    }
    return records.path;
  }

  /** Returns this element and those below it, without the records and their fields. */
  private Stream<XmlOutline> outside(XmlOutline records) {
    return equals(records)
        ? Stream.empty()
        : Stream.concat(
            Stream.of(this), children.values().stream().flatMap(child -> child.outside(records)));
  }

  /** Whether the other is the same kind of element, in another place. */
  private boolean isSameKindElsewhere(XmlOutline other) {
    return name().equals(other.name())
        && !other.holds(this)
        && (hasFields() ? !Collections.disjoint(fields(), other.fields()) : other.hasText);
  }

  private List<String> fields() {
    return Sql.concat(List.copyOf(attributes), List.copyOf(children.keySet()));
  }

  private @Nullable XmlOutline likeliest(ExpectedColumns expected, XmlEvents events) {
    long best = all().mapToLong(outline -> outline.matches(expected)).max().orElse(0);
    List<XmlOutline> matching = all().filter(outline -> outline.matches(expected) == best).toList();
    // Checks may name just one column, and a nested element can have a field of that name too.
    if (matching.size() == 1
        && best > 1
        && RecordLookalikes.hasMost(matching.get(0).fields(), expected)) {
      return matching.get(0);
    }
    boolean isHollow =
        best == 0
            && all().noneMatch(one -> one.hasText || one.count > 1)
            && all().skip(1).allMatch(one -> one.attributes.isEmpty());
    return isHollow ? null : byStructure(events);
  }

  /** Whether an element that would hold the records at this path is there, and empty. */
  boolean hasEmptyParent(List<String> records) {
    List<String> parent = records.subList(0, records.size() - 1);
    return children.isEmpty()
        || (!parent.isEmpty()
            && all()
                .anyMatch(outline -> outline.children.isEmpty() && endsWith(outline.path, parent)));
  }

  static boolean endsWith(List<String> path, List<String> end) {
    int offset = path.size() - end.size();
    for (int i = 0; offset >= 0 && i < end.size(); i++) {
      if (!end.get(i).equalsIgnoreCase(path.get(offset + i)) && !end.get(i).equals(ANY_NAME)) {
        return false;
      }
    }
    return offset >= 0;
  }

  private XmlOutline byStructure(XmlEvents events) {
    List<XmlOutline> repeated = repeated().toList();
    List<XmlOutline> named = children.values().stream().filter(this::isPluralOf).toList();
    if (named.size() == 1 && repeated.stream().allMatch(named.get(0)::holds)) {
      return named.get(0);
    }
    if (repeated.size() > 1) {
      throw ambiguous(repeated, events);
    }
    XmlOutline only = children.size() == 1 ? children.values().iterator().next() : null;
    if (repeated.isEmpty()) {
      if (only == null || (!only.hasFields() && only.count == 1)) {
        return this;
      }
      return only.count > 1 || only.hasValues() ? only : only.byStructure(events);
    }
    XmlOutline records = repeated.get(0);
    XmlOutline holder =
        children.values().stream().filter(child -> child.holds(records)).findAny().orElseThrow();
    if (holder.equals(records)) {
      return records;
    }
    // One order with its lines looks just like an envelope with its records.
    if (holder.equals(only)
        && holder.children.values().stream().anyMatch(child -> !child.hasFields())) {
      throw ambiguous(List.of(holder, records), events);
    }
    return holder.byStructure(events);
  }

  /** Returns the outermost elements below this one that are repeated and could be records. */
  private Stream<XmlOutline> repeated() {
    return children.values().stream()
        .flatMap(
            child -> child.count > 1 && child.hasFields() ? Stream.of(child) : child.repeated());
  }

  private boolean isPluralOf(XmlOutline child) {
    String single = child.name();
    String ies = single.replaceFirst("y$", "ies");
    List<String> plurals =
        List.of(single + "s", single + "es", ies, single + "list", "arrayof" + single);
    return child.hasFields() && plurals.contains(name()) && !name().equals(single);
  }

  private String name() {
    return Names.loose(path.get(path.size() - 1));
  }

  private boolean holds(XmlOutline other) {
    return all().anyMatch(other::equals);
  }

  private boolean hasFields() {
    return !children.isEmpty() || !attributes.isEmpty();
  }

  private boolean hasValues() {
    return !attributes.isEmpty()
        || children.size() > 1
        || children.values().stream().anyMatch(child -> !child.hasFields());
  }

  private long matches(ExpectedColumns expected) {
    return RecordLookalikes.found(fields(), expected).size();
  }

  private Stream<XmlOutline> all() {
    return Stream.concat(Stream.of(this), children.values().stream().flatMap(XmlOutline::all));
  }

  private static WeirException ambiguous(List<XmlOutline> candidates, XmlEvents events) {
    List<String> paths = Lists.map(candidates, one -> String.join(".", one.path));
    String advice = "with * in place of a name to take elements of any name there.";
    return events
        .buffer
        .refusal(
            1,
            "the records could be any of "
                + Names.list(paths)
                + ". Set `record` to one of them, "
                + advice)
        .suggesting(RecordLookalikes.choices("record", paths));
  }
}
