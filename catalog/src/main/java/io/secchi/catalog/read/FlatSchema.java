package io.secchi.catalog.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The Arrow types of a Parquet file's columns, if all are common and none is nested. */
final class FlatSchema {
  private static final ArrowType INT32 = new ArrowType.Int(32, true);
  private static final ArrowType INT64 = new ArrowType.Int(64, true);
  private static final ArrowType DATE = new ArrowType.Date(DateUnit.DAY);

  private FlatSchema() {}

  /** Empty if any column is of another kind, even one that nobody reads. */
  static Optional<Schema> of(ParquetFooter footer) {
    List<SchemaElement> columns = footer.schema().subList(1, footer.schema().size());
    List<Field> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (SchemaElement column : columns) {
      ArrowType type =
          isFlatAndNamed(column) && names.add(column.getName()) ? typeOf(column) : null;
      if (type == null) {
        return Optional.empty();
      }
      fields.add(Field.nullable(column.getName(), type));
    }
    return footer.schema().get(0).getNum_children() == columns.size()
        ? Optional.of(new Schema(fields))
        : Optional.empty();
  }

  private static boolean isFlatAndNamed(SchemaElement column) {
    // Thrift reads a name that is not UTF-8 with U+FFFD in it.
    return column.getName().indexOf('\uFFFD') < 0
        && column.isSetType()
        && column.getNum_children() == 0
        && column.isSetRepetition_type()
        && column.getRepetition_type() != FieldRepetitionType.REPEATED;
  }

  private static @Nullable ArrowType typeOf(SchemaElement column) {
    Type physical = column.getType();
    if (column.isSetLogicalType()) {
      return logical(column.getLogicalType(), physical);
    }
    if (column.isSetConverted_type()) {
      return switch (column.getConverted_type()) {
        case UTF8, JSON -> physical == Type.BYTE_ARRAY ? ArrowType.Utf8.INSTANCE : null;
        case INT_32 -> physical == Type.INT32 ? INT32 : null;
        case INT_64 -> physical == Type.INT64 ? INT64 : null;
        case DATE -> physical == Type.INT32 ? DATE : null;
        default -> null;
      };
    }
    return switch (physical) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case INT32 -> INT32;
      case INT64 -> INT64;
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case BYTE_ARRAY -> ArrowType.Binary.INSTANCE;
      default -> null;
    };
  }

  private static @Nullable ArrowType logical(LogicalType type, Type physical) {
    int bits = physical == Type.INT32 ? 32 : physical == Type.INT64 ? 64 : 0;
    if ((type.isSetSTRING() || type.isSetJSON()) && physical == Type.BYTE_ARRAY) {
      return ArrowType.Utf8.INSTANCE;
    }
    if (type.isSetINTEGER() && bits > 0 && type.getINTEGER().getBitWidth() == bits) {
      return new ArrowType.Int(bits, type.getINTEGER().isIsSigned());
    }
    if (type.isSetDATE() && bits == 32) {
      return DATE;
    }
    if (type.isSetTIMESTAMP() && bits == 64) {
      String zone = type.getTIMESTAMP().isIsAdjustedToUTC() ? "UTC" : null;
      return unit(type.getTIMESTAMP().getUnit())
          .map(unit -> new ArrowType.Timestamp(unit, zone))
          .orElse(null);
    }
    if (type.isSetTIME()) {
      return unit(type.getTIME().getUnit())
          .filter(unit -> bits == (unit == TimeUnit.MILLISECOND ? 32 : 64))
          .map(unit -> new ArrowType.Time(unit, bits))
          .orElse(null);
    }
    // As pyarrow stores a column that holds nothing but None.
    return type.isSetUNKNOWN() && bits == 32 ? ArrowType.Null.INSTANCE : null;
  }

  private static Optional<TimeUnit> unit(org.apache.parquet.format.TimeUnit unit) {
    if (unit.isSetMILLIS()) {
      return Optional.of(TimeUnit.MILLISECOND);
    }
    if (unit.isSetMICROS()) {
      return Optional.of(TimeUnit.MICROSECOND);
    }
    return unit.isSetNANOS() ? Optional.of(TimeUnit.NANOSECOND) : Optional.empty();
  }

  /**
   * Whether the columns mean the same with the types of a file's Arrow schema. That can make a
   * duration of an integer, but gives a timestamp no more than its zone.
   */
  static boolean changesNoValue(List<Field> hinted, List<Field> stored) {
    List<Field> plain = PlainArrowTypes.of(hinted).getFields();
    return hinted.size() == stored.size()
        && IntStream.range(0, stored.size())
            .allMatch(
                index -> {
                  ArrowType hint = plain.get(index).getType();
                  ArrowType type = stored.get(index).getType();
                  return hint.equals(type)
                      || (hint instanceof ArrowType.Timestamp
                          && type instanceof ArrowType.Timestamp);
                });
  }
}
