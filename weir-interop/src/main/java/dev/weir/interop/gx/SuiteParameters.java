package dev.weir.interop.gx;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Replaces each {@code {"$PARAMETER": ...}} in an expectation with its value. */
final class SuiteParameters {
  private static final String KEY = "$PARAMETER";

  private final Map<String, Node> values;

  private final Instant now;
  private boolean hasReadClock;

  SuiteParameters(Map<String, Node> values, Instant now) {
    this.values = values;
    this.now = now;
  }

  /** Returns whether a value that it has filled in came from {@code now()}. */
  boolean hasReadClock() {
    return hasReadClock;
  }

  private LocalDateTime readClock() {
    hasReadClock = true;
    return LocalDateTime.ofInstant(now.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
  }

  Node fill(Node node) {
    if (node.has(KEY)) {
      return value(node);
    }
    if (node.kind() == Node.Kind.LIST) {
      return node.withValue(Lists.map(node.items(), this::fill));
    }
    if (node.kind() == Node.Kind.MAP) {
      List<Node.Entry> entries = new ArrayList<>();
      for (Node.Entry entry : node.entries()) {
        entries.add(new Node.Entry(entry.key(), fill(entry.value())));
      }
      return Node.map(node.location(), entries);
    }
    return node;
  }

  private Node value(Node reference) {
    Node expression = reference.require(KEY);
    String name = expression.text().strip();
    // Version 0.18 could keep a value beside its reference.
    String beside = KEY + "." + name;
    reference.allowing(List.of(KEY, beside));
    Node value = values.containsKey(name) ? values.get(name) : reference.get(beside).orElse(null);
    if (value != null) {
      return value;
    }
    if (name.startsWith("urn:")) {
      throw missing(name, values, expression);
    }

    return new ParameterFormula(expression, values, this::readClock).result();
  }

  static WeirException missing(String name, Map<String, Node> known, Node place) {
    String hint =
        Names.nearest(name, known.keySet())
            .map(near -> "There is one named '" + near + "'. ")
            .orElse("");
    return place.error(
        "the parameter '%s' has no value. %sGive it with --param %s=VALUE, or under the suite's suite_parameters."
            .formatted(name, hint, name));
  }
}
