package dev.weir.interop.gx;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Matches the arguments of a Python call with the parameters of its function or method. */
final class PythonArguments {
  private final String name;
  private final Function<String, WeirException> error;
  private final Map<String, PythonTerm> given = new HashMap<>();

  PythonArguments(PythonTerm call, List<String> parameters, Function<String, WeirException> error) {
    this.name = call.text() + "()";
    this.error = error;
    List<PythonTerm> arguments =
        call.operands()
            .subList(call.kind() == PythonTerm.Kind.METHOD ? 1 : 0, call.operands().size());
    for (int i = 0; i < arguments.size(); i++) {
      PythonTerm argument = arguments.get(i);
      boolean isNamed = argument.kind() == PythonTerm.Kind.KEYWORD;
      String key = argument.text();
      if (isNamed && !parameters.contains(key)) {
        throw error.apply(
            name + " has no argument '" + key + "'. " + Names.suggest(key, parameters));
      }
      PythonTerm value = isNamed ? argument.operand(0) : argument;
      if (i >= parameters.size() || given.put(isNamed ? key : parameters.get(i), value) != null) {
        throw error.apply(name + " has too many arguments.");
      }
    }
  }

  Optional<PythonTerm> get(String parameter) {
    return Optional.ofNullable(given.get(parameter));
  }

  PythonTerm require(String parameter) {
    return get(parameter).orElseThrow(() -> error.apply(name + " needs '" + parameter + "'."));
  }
}
