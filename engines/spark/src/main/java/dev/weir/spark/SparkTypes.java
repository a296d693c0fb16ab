package dev.weir.spark;

import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** Turns Spark's types into Weir's. */
final class SparkTypes {
  private SparkTypes() {}

  static Schema schema(StructType struct) {
    return new Schema(
        Stream.of(struct.fields())
            .map(field -> new Field(field.name(), read(field.dataType())))
            .toList());
  }

  private static Type read(DataType type) {
    if (type instanceof StructType struct) {
      return Type.struct(schema(struct).fields());
    }
    if (type instanceof ArrayType list) {
      return Type.list(read(list.elementType()));
    }
    if (type instanceof MapType map) {
      return Type.map(type.sql(), read(map.keyType()), read(map.valueType()));
    }
    if (type instanceof DecimalType decimal) {
      return Type.decimal(decimal.precision(), decimal.scale());
    }
    return switch (type instanceof StringType ? "string" : type.typeName()) {
      case "string", "void" -> Type.TEXT;
      case "boolean" -> Type.BOOLEAN;
      case "byte", "short", "integer" -> Type.INT;
      case "long" -> Type.BIGINT;
      case "float" -> Type.of(Type.Kind.FLOAT);
      case "double" -> Type.DOUBLE;
      case "date" -> Type.DATE;
      case "timestamp_ntz" -> Type.TIMESTAMP;
      case "timestamp" -> Type.TIMESTAMPTZ;
      default -> Type.foreign(type.sql());
    };
  }
}
