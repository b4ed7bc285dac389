package org.jadios.tests.hdf5;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jadios.DataType.CHAR;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.LONG_DOUBLE;
import static org.jadios.DataType.STRING;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;

/** Compares every dataset and attribute of some HDF5 files with what h5py reads, and lists the outcomes by kind. */
final class H5pyComparison {
    /** What became of one dataset or attribute. */
    enum Outcome {
        RIGHT,
        WRONG,
        CALLED_DAMAGED,
        REFUSED,
        /** A dimension scale's list of its users, which only repeats their own {@code DIMENSION_LIST}. */
        REFERENCE_LIST,
        H5PY_CANNOT_READ
    }

    /** One innermost field of a dataset or an attribute, as {@code expect.py} describes it. */
    record Expected(String file, String what, String object, String field, String type, String shape, String base64) {}

    private final List<Expected> expected = new ArrayList<>();
    private final Map<Outcome, List<String>> outcomes = new EnumMap<>(Outcome.class);

    /** Has h5py read the files. */
    H5pyComparison(List<Path> files, Path scratch) throws IOException {
        Path list = Files.createTempFile(scratch, "expected", ".txt");
        Path script = Tools.root().resolve("src/test/resources/hdf5/expect.py");
        Command.run(Tools.hdf5("python"), List.of("-B", script, list), files).checkedOut();
        for (String line : Files.readAllLines(list)) {
            List<String> f = Arrays.stream(line.split("\t", -1))
                    .map(field -> URLDecoder.decode(field, UTF_8))
                    .toList();
            expected.add(new Expected(f.get(0), f.get(1), f.get(2), f.get(3), f.get(4), f.get(5), f.get(6)));
        }
    }

    /** Compares a dataset, which is one of the files or a copy of it, with what h5py found in that file. */
    H5pyComparison compare(Path file, Path dataset) {
        Map<String, List<Expected>> objects = expected.stream()
                .filter(field -> field.file.equals(file.toString()))
                .collect(Collectors.groupingBy(
                        field -> field.what + " " + field.object, LinkedHashMap::new, Collectors.toList()));
        try (Log unused = new Log();
                ReadEngine in = Adios.open(dataset)) {
            objects.forEach((object, fields) -> compare(in, object + " of " + dataset, fields));
        } catch (AdiosException e) {
            objects.keySet().forEach(object -> note(outcomeOf(e), object + " of " + dataset + ": " + e.getMessage()));
        }
        return this;
    }

    private void compare(ReadEngine in, String object, List<Expected> fields) {
        Expected first = fields.get(0);
        if (first.type.equals("?")) {
            note(Outcome.H5PY_CANNOT_READ, object + ": " + first.shape);
            return;
        }
        if (first.what.equals("attribute") && first.object.endsWith("/REFERENCE_LIST")) {
            note(Outcome.REFERENCE_LIST, object);
            return;
        }
        try {
            for (Expected field : fields) {
                String fault = field.what.equals("dataset") ? variableFault(in, field) : attributeFault(in, field);
                if (!fault.isEmpty()) {
                    note(Outcome.WRONG, object + ": " + field.field + " " + fault);
                    return;
                }
            }
            note(Outcome.RIGHT, object);
        } catch (AdiosException e) {
            note(outcomeOf(e), object + ": " + e.getMessage());
        }
    }

    private static Outcome outcomeOf(AdiosException e) {
        return e instanceof DamagedException || String.valueOf(e.getMessage()).contains("damaged")
                ? Outcome.CALLED_DAMAGED
                : Outcome.REFUSED;
    }

    private static String variableFault(ReadEngine in, Expected field) {
        Variable<?> variable = in.findVariable(field.field)
                .or(() -> in.findVariable(field.object))
                .orElseThrow(() -> new AdiosException("it is not listed"));
        if (variable.unreadableReason().isPresent() || !variable.name().equals(field.field)) {
            throw new AdiosException(variable.unreadableReason().orElse("it lacks the field " + field.field));
        }
        String shape = Arrays.toString(in.shape(variable, 0)).replaceAll("[\\[,\\]]", "");
        // A scalar with fields or dimensions of its own is an array of one element.
        if (!shape.equals(field.shape) && (variable.kind().isValue() || !shape.equals(("1 " + field.shape).trim()))) {
            return "has the shape [" + shape + "], not [" + field.shape + "]";
        }
        return fault(
                field,
                variable.type(),
                in.get(
                        in.variable(variable.name(), exact(variable.type())),
                        Selection.all().atStep(0)));
    }

    private static String attributeFault(ReadEngine in, Expected field) {
        if (field.object.endsWith("/DIMENSION_LIST") && !field.field.equals(field.object)) {
            // It reads as one path for each dimension, which is empty if that has no scale.
            String[] paths = in.attribute(field.object).array(STRING);
            return field.field.endsWith(".lengths")
                    ? fault(
                            field,
                            DataType.UINT32,
                            Arrays.stream(paths)
                                    .mapToInt(path -> path.isEmpty() ? 0 : 1)
                                    .toArray())
                    : fault(
                            field,
                            STRING,
                            Arrays.stream(paths).filter(path -> !path.isEmpty()).toArray(String[]::new));
        }
        Attribute attribute =
                in.attributes().getOrDefault(field.field, in.attributes().get(field.field.substring(1)));
        if (attribute == null) {
            String leaf = field.object.substring(field.object.lastIndexOf('/') + 1);
            throw new AdiosException("it is left out: "
                    + in.info().notices().stream()
                            .filter(line -> line.contains("'" + leaf + "'"))
                            .findFirst()
                            .orElse(""));
        }
        return fault(field, attribute.type(), attribute.array(exact(attribute.type())));
    }

    private static DataType<?, ?> exact(DataType<?, ?> type) {
        return type == STRING ? DataType.STRING_BYTES : type;
    }

    private static String fault(Expected field, DataType<?, ?> type, Object elements) {
        byte[] bytes;
        if (type == STRING || (type == CHAR && field.type.equals("string"))) {
            ByteBuilder all = new ByteBuilder();
            if (elements instanceof byte[] letters) {
                for (byte letter : letters) {
                    all.putInt(letter == 0 ? 0 : 1).put(new byte[] {letter}, letter == 0 ? 0 : 1);
                }
            } else {
                for (Object text : (Object[]) elements) {
                    byte[] encoded = text instanceof String path ? path.getBytes(UTF_8) : (byte[]) text;
                    all.putInt(encoded.length).put(encoded);
                }
            }
            bytes = all.toArray();
        } else if (type.name().equals(field.type) || (type == CHAR && field.type.equals("uint8_t"))) {
            bytes = ElementArray.encode(type == LONG_DOUBLE ? FLOAT64 : type, elements);
        } else {
            return "is of type " + type + ", not " + field.type;
        }
        int at = Arrays.mismatch(bytes, Base64.getDecoder().decode(field.base64));
        return at < 0 ? "" : "differs at byte " + at;
    }

    private void note(Outcome outcome, String line) {
        outcomes.computeIfAbsent(outcome, unused -> new ArrayList<>()).add(line);
    }

    /** Returns a line for each dataset and attribute with one of the outcomes. It starts with which of the two it is. */
    List<String> lines(Outcome... wanted) {
        return Arrays.stream(wanted)
                .flatMap(outcome -> outcomes.getOrDefault(outcome, List.of()).stream())
                .toList();
    }

    /** Returns the number of datasets with one of the outcomes. */
    long datasets(Outcome... wanted) {
        return lines(wanted).stream().filter(line -> line.startsWith("dataset")).count();
    }

    /** Returns the counts of all outcomes, and the lines of those that need attention. */
    String report() {
        StringBuilder text = new StringBuilder();
        outcomes.forEach((outcome, lines) -> {
            text.append("%s: %s datasets, %s attributes%n"
                    .formatted(outcome, datasets(outcome), lines.size() - datasets(outcome)));
            if (outcome != Outcome.RIGHT && outcome != Outcome.REFERENCE_LIST) {
                lines.forEach(line -> text.append("  ").append(line).append('\n'));
            }
        });
        return text.toString();
    }
}
