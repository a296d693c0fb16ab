package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Objects;

/**
 * The streams that a command prints to, and its environment variables.
 *
 * @param colour whether {@code out} shows colour
 * @param interactive whether {@code err} is a terminal that a progress bar can redraw
 */
public record Terminal(
    PrintWriter out,
    PrintWriter err,
    boolean colour,
    boolean interactive,
    Map<String, String> environment) {
  /** Java cannot tell which stream is a terminal, so the launcher says it in a property. */
  public static Terminal system() {
    String terminals =
        Objects.equals(System.getenv("TERM"), "dumb")
            ? ""
            : System.getProperty("weir.terminals", "");
    return new Terminal(
        writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        terminals.contains("out") && System.getenv().getOrDefault("NO_COLOR", "").isEmpty(),
        terminals.contains("err"),
        System.getenv());
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8), 1 << 16));
  }
}
