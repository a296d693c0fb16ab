package dev.weir.core.config;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads YAML 1.2 into nodes, from the parser's events, so that depth and size stay bounded. */
public final class YamlParser {
  private static final long MAX_NODES = 2_000_000;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");

  /** Between braces, YAML ends a value at any comma, and so cuts decimal(12,2) in two. */
  private static final Pattern CUT_TYPE = Pattern.compile("(?i)decimal ?\\( ?[0-9]+,[0-9]+ ?\\)");

  private final String name;
  private final String content;
  private final boolean isSettings;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long nodes;

  private record Anchored(Node node, long size) {}

  private YamlParser(String name, String content, boolean isSettings, Iterator<Event> events) {
    this.content = content;
    this.isSettings = isSettings;
    this.name = name;
    this.events = events;
  }

  /** Reads one document from a file that errors call {@code name}. */
  public static Node parse(String text, String name) {
    return parse(text, name, false);
  }

  /** Reads a project's settings, where a slip can put a password anywhere. */
  public static Node parseSettings(String text, String name) {
    return parse(text, name, true);
  }

  private static Node parse(String text, String name, boolean isSettings) {
    // The parser's own words can quote a tag or a few characters of a value.
    boolean quotes = !isSettings && !SecretDetector.mayBeIn(text);
    try {
      LoadSettings settings =
          LoadSettings.builder().setCodePointLimit(ConfigFile.MAX_BYTES).build();
      return new YamlParser(
              name, text, isSettings, new Parse(settings).parseString(text).iterator())
          .document();
    } catch (MarkedYamlEngineException e) {
      String context =
          e.getContextMark()
              .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
              .orElse("");
      throw WeirException.invalidAt(
          location(name, e.getProblemMark()),
          "this is not valid YAML"
              + (quotes ? ": " + e.getProblem() : "")
              + context
              + ". Check the indentation, and put text that holds : # [ ] { } or starts with * in"
              + " single quotes.");
    } catch (YamlEngineException e) {
      throw WeirException.invalidAt(
          name, "this is not valid YAML" + (quotes ? ": " + e.getMessage() : "."));
    }
  }

  private Node document() {
    Node root = null;
    while (events.hasNext()) {
      if (events.next() instanceof DocumentStartEvent start) {
        if (root != null) {
          throw WeirException.invalidAt(
              location(name, start.getStartMark()),
              "a second YAML document starts here. Keep one in a file.");
        }
        root = node(events.next(), 0, isSettings);
      }
    }
    return root == null ? Node.scalar(name + ":1", Node.Kind.NULL, "") : root;
  }

  private Node node(Event event, int depth, boolean isSecret) {
    String location = location(name, event.getStartMark());
    long before = nodes++;
    if (depth > ConfigFile.MAX_DEPTH || nodes > MAX_NODES) {
      String limits =
          ConfigFile.MAX_DEPTH + " levels or expands to over " + Plural.of(MAX_NODES, "value");
      throw WeirException.invalidAt(location, "the file is nested deeper than " + limits + ".");
    }
    if (event instanceof AliasEvent alias) {
      Anchored target = anchors.get(alias.getAlias().getValue());
      if (target == null) {
        throw WeirException.invalidAt(
            location,
            (isSecret || isSettings ? "a value that starts with *" : "*" + alias.getAlias())
                + " names no earlier anchor. If it is text, put it in single quotes.");
      }
      nodes += target.size();
      return target.node();
    }
    Node node =
        event instanceof ScalarEvent scalar
            ? scalar(location, scalar)
            : event instanceof SequenceStartEvent
                ? list(location, depth, isSecret)
                : map(location, depth, isSecret);
    if (isSecret) {
      node = node.secret();
    }
    Anchored anchored = new Anchored(node, nodes - before);
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), anchored));
    return node;
  }

  private Node scalar(String location, ScalarEvent scalar) {
    int start = scalar.getStartMark().orElseThrow().getIndex();
    return Node.scalar(location, kind(scalar), scalar.getValue())
        .placedBy(new YamlScalarPlaces(name, content, start, scalar.getValue()));
  }

  private Node list(String location, int depth, boolean isSecret) {
    List<Node> items = new ArrayList<>();
    for (Event next = events.next(); !(next instanceof SequenceEndEvent); next = events.next()) {
      items.add(node(next, depth + 1, isSecret));
    }
    return Node.list(location, items);
  }

  private Node map(String location, int depth, boolean isSecret) {
    List<Node.Entry> entries = new ArrayList<>();
    for (Event next = events.next(); !(next instanceof MappingEndEvent); next = events.next()) {
      Node key = node(next, depth + 1, isSecret);
      // A key is a name, even if it is spelled null.
      Node name =
          next instanceof ScalarEvent scalar
              ? Node.scalar(key.location(), Node.Kind.TEXT, scalar.getValue())
              : key;
      // At the top of the settings, each key says anew what is under it.
      Node value =
          node(
              events.next(),
              depth + 1,
              SecretDetector.areUnder(name.toString(), isSecret && depth > 0, isSettings));
      name =
          isSecret && !SecretDetector.isPlainKey(name.toString(), value, depth)
              ? name.secret()
              : name;
      Node.Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
      if (last != null && value.isNull() && CUT_TYPE.matcher(last.value() + "," + name).matches()) {
        Node whole =
            Node.scalar(last.value().location(), Node.Kind.TEXT, last.value() + "," + name);
        entries.set(entries.size() - 1, new Node.Entry(last.key(), whole));
      } else {
        entries.add(new Node.Entry(name, value));
      }
    }
    return Node.map(location, entries);
  }

  private static Node.Kind kind(ScalarEvent scalar) {
    if (!scalar.isPlain() || scalar.getTag().isPresent()) {
      return Node.Kind.TEXT;
    }
    return switch (scalar.getValue()) {
      case "", "~", "null", "Null", "NULL" -> Node.Kind.NULL;
      case "true", "True", "TRUE", "false", "False", "FALSE" -> Node.Kind.BOOLEAN;
      default -> NUMBER.matcher(scalar.getValue()).matches() ? Node.Kind.NUMBER : Node.Kind.TEXT;
    };
  }

  private static String location(String name, Optional<Mark> mark) {
    return name + mark.map(at -> ":" + (at.getLine() + 1)).orElse("");
  }
}
