package dev.weir.core.config;

import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Holds the text of a {@link Node}. It fills in its variables and macros, and keeps what may be
 * secret out of messages.
 *
 * @param written as it was written, so that 007 and 1.10 stay what they are
 * @param expansion the SQL with its macros expanded, if it calls any
 * @param file the name of the file whose whole content it is
 */
record NodeText(
    String written,
    @Nullable Environment environment,
    Node.Filling filling,
    boolean isSecret,
    @Nullable IntFunction<SourceText.Place> places,
    @Nullable SourceText expansion,
    @Nullable String file) {
  private static final String NOT_SHOWN = "(not shown, as it may be a secret)";

  static NodeText of(String written) {
    return new NodeText(written, null, Node.Filling.ON_REQUEST, false, null, null, null);
  }

  static NodeText ofFile(String name, String content) {
    return new NodeText(
        content,
        null,
        Node.Filling.ON_REQUEST,
        false,
        offset -> SourceText.Place.in(name, content, offset),
        null,
        name);
  }

  NodeText with(Environment variables, Node.Filling when) {
    return new NodeText(written, variables, when, isSecret, places, expansion, file);
  }

  NodeText expandedTo(SourceText sql) {
    return new NodeText(written, environment, filling, isSecret, places, sql, file);
  }

  NodeText placedBy(IntFunction<SourceText.Place> finder) {
    return new NodeText(written, environment, filling, isSecret, finder, expansion, file);
  }

  NodeText asSecret() {
    return new NodeText(written, environment, filling, true, places, expansion, file);
  }

  String text(Node node) {
    if (expansion != null) {
      return expansion.text();
    }
    String scalar = node.written();
    boolean isFilled =
        environment != null
            && (filling == Node.Filling.ALWAYS
                || (filling == Node.Filling.IF_SET && environment.canResolve(scalar)));
    return isFilled ? filled(node) : scalar;
  }

  String filled(Node node) {
    return environment == null || node.kind() != Node.Kind.TEXT
        ? written
        : environment.resolveStrictly(node);
  }

  SourceText source(Node node) {
    if (expansion != null) {
      return expansion;
    }
    SourceText own =
        new SourceText(
            node.written(),
            places != null ? places : unused -> new SourceText.Place(node.location(), List.of()),
            Set.of());
    return environment == null || text(node).equals(written) ? own : environment.resolve(node, own);
  }

  Set<Node.Entry> macros() {
    return expansion == null ? Set.of() : expansion.macros();
  }

  boolean mayBeSecret() {
    return (isSecret && !written.matches("\\$\\{env:\\w+}")) || SecretDetector.mayBeIn(written);
  }

  /** Returns a message without the secrets and the values of variables that it quotes. */
  String shown(Node node, String message) {
    return hideVariables(
        node, mayBeSecret() ? message.replace("'" + written + "'", NOT_SHOWN) : message);
  }

  String hideVariables(Node node, String message) {
    String hidden = environment == null ? message : environment.hideQuoted(node, message);
    for (Node.Entry macro : macros()) {
      hidden = macro.value().hideVariables(hidden);
    }
    return hidden;
  }
}
