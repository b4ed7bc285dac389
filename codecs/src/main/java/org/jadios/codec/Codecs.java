package org.jadios.codec;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;
import org.jadios.parameter.Spelling;
import org.jspecify.annotations.Nullable;

/**
 * The registry of the codecs on the class path, in which the engines look them up by id or by name. The class path is
 * searched at the first look-up, so a program that meets no compressed data never pays for it.
 */
public final class Codecs {
    private static final List<Codec> ALL = load();

    private Codecs() {}

    private static List<Codec> load() {
        List<Codec> codecs = new ArrayList<>();
        for (Codec codec : ServiceLoader.load(Codec.class, Codecs.class.getClassLoader())) {
            codecs.add(codec);
        }
        return List.copyOf(codecs);
    }

    /** Returns the codec of one of ADIOS2's operator ids, or null. */
    static @Nullable OperatorCodec forOperator(int id) {
        OperatorCodec found = null;
        for (Codec codec : ALL) {
            if (codec instanceof OperatorCodec operator && operator.operatorId() == id) {
                found = onlyOne(found, operator);
            }
        }
        return found;
    }

    /** Returns the codec of an operator that a BP3 or BP4 index names, or null. */
    static @Nullable OperatorCodec forOperator(String name) {
        OperatorCodec found = null;
        for (Codec codec : ALL) {
            if (codec instanceof OperatorCodec operator && operator.name().equals(name)) {
                found = onlyOne(found, operator);
            }
        }
        return found;
    }

    /** Returns the codec of an HDF5 filter id, or null. */
    public static @Nullable FilterCodec forHdf5Filter(int id) {
        FilterCodec found = null;
        for (Codec codec : ALL) {
            if (codec instanceof FilterCodec filter && filter.hdf5FilterId() == id) {
                found = onlyOne(found, filter);
            }
        }
        return found;
    }

    /** Returns the names of the operators that can be decoded. */
    static List<String> operatorNames() {
        return ALL.stream()
                .filter(OperatorCodec.class::isInstance)
                .map(Codec::name)
                .toList();
    }

    /** Checks an operation as the user gave it and returns its encoder, or fails if it cannot be written. */
    public static Encoder encoder(OperationEntry operation, Consumer<String> warnings) {
        EncodingCodec codec = encodingCodec(operation);
        List<ConfigEntry> known = new ArrayList<>();
        for (ConfigEntry given : operation.parameters()) {
            if (codec.parameterNames().contains(Spelling.normalize(given.key()))) {
                known.add(given);
            } else {
                warnings.accept(given.message("ignoring the unknown " + codec.name() + " parameter "
                        + Spelling.quote(given.key()) + Spelling.hint(given.key(), codec.parameterNames())));
            }
        }
        return codec.encoder(new OperationEntry(operation.operator(), known), warnings);
    }

    /** Returns the encoder that another rank {@linkplain Encoder#describe described}. That rank has seen any warnings. */
    public static Encoder encoder(Operation described) {
        return encoder(OperationEntry.of("", described.codec(), described.parameters(), ""), warning -> {});
    }

    private static EncodingCodec encodingCodec(OperationEntry operation) {
        ConfigEntry operator = operation.operator();
        String typed = operator.normalizedValue();
        EncodingCodec found = null;
        for (Codec codec : ALL) {
            if (codec instanceof EncodingCodec encoding
                    && (codec.name().equals(typed) || codec.aliases().contains(typed))) {
                found = onlyOne(found, encoding);
            }
        }
        if (found == null) {
            List<String> names = ALL.stream()
                    .filter(EncodingCodec.class::isInstance)
                    .flatMap(codec -> Stream.concat(Stream.of(codec.name()), codec.aliases().stream()))
                    .toList();
            throw new UnsupportedException(operator.message("cannot write %s with the operator %s: use %s"
                    .formatted(
                            Spelling.quote(operation.variable()),
                            Spelling.quote(operator.value()),
                            String.join(" or ", names))));
        }
        return found;
    }

    /** If two codecs claimed one id or name, the order of the class path would decide how data is decoded. */
    private static <C extends Codec> C onlyOne(@Nullable C earlier, C later) {
        if (earlier != null) {
            throw new UsageException("The codecs %s and %s have the same id or name: take one off the class path"
                    .formatted(earlier.getClass().getName(), later.getClass().getName()));
        }
        return later;
    }
}
