package dev.weir.bench;

import dev.weir.api.Suite;
import dev.weir.api.Weir;
import java.nio.file.Path;

/** A program that uses the library, on a Java with no options. Takes data and a suite. */
public final class LibraryCheck {
  private LibraryCheck() {}

  public static void main(String[] args) {
    System.out.println(Weir.check(Path.of(args[0]), Suite.load(Path.of(args[1]))).orThrow());
  }
}
