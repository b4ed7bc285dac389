package org.jadios.codec.registry;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.codec.Codec;
import org.jadios.codec.Encoder;
import org.jadios.codec.EncodingCodec;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.Operation;
import org.jadios.codec.OperatorCodec;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;
import org.jadios.parameter.Spelling;
import org.jspecify.annotations.Nullable;

/**
 * The registry in which the engines look codecs up by id or by name. The class path is searched only for one that is not
 * {@linkplain BuiltInCodecs built in}.
 */
public final class Codecs {
    private Codecs() {}

    /** The codecs of other jars, which are created when this class is first used. */
    private static final class Added {
        static final List<Codec> ALL = ServiceLoader.load(Codec.class, Codecs.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    /** Returns the codec of one of ADIOS2's operator ids, or null. */
    static @Nullable OperatorCodec forOperator(int id) {
        OperatorCodec builtIn = BuiltInCodecs.forOperator(id);
        return builtIn != null ? builtIn : added(OperatorCodec.class, codec -> codec.operatorId() == id);
    }

    /** Returns the codec of an operator that a BP3 or BP4 index names, or null. */
    static @Nullable OperatorCodec forOperator(String name) {
        OperatorCodec builtIn = BuiltInCodecs.forOperator(name);
        return builtIn != null
                ? builtIn
                : added(OperatorCodec.class, codec -> codec.name().equals(name));
    }

    /** Returns the codec of an HDF5 filter id, or null. */
    public static @Nullable FilterCodec forHdf5Filter(int id) {
        FilterCodec builtIn = BuiltInCodecs.forHdf5Filter(id);
        return builtIn != null ? builtIn : added(FilterCodec.class, codec -> codec.hdf5FilterId() == id);
    }

    /** Returns the names of the operators that can be decoded. */
    static List<String> operatorNames() {
        return Stream.concat(
                        BuiltInCodecs.OPERATORS.stream(),
                        Added.ALL.stream()
                                .filter(OperatorCodec.class::isInstance)
                                .map(Codec::name))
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
        EncodingCodec found = BuiltInCodecs.forOperation(typed);
        if (found == null) {
            found = added(
                    EncodingCodec.class,
                    codec -> codec.name().equals(typed) || codec.aliases().contains(typed));
        }
        if (found == null) {
            List<String> names = new ArrayList<>(BuiltInCodecs.OPERATIONS);
            for (Codec codec : Added.ALL) {
                if (codec instanceof EncodingCodec) {
                    names.add(codec.name());
                    names.addAll(codec.aliases());
                }
            }
            throw new UnsupportedException(operator.message("cannot write %s with the operator %s: use %s"
                    .formatted(
                            Spelling.quote(operation.variable()),
                            Spelling.quote(operator.value()),
                            String.join(" or ", names))));
        }
        return found;
    }

    /** If two codecs claimed one id or name, the order of the class path would decide how data is decoded. */
    private static <C extends Codec> @Nullable C added(Class<C> kind, Predicate<C> wanted) {
        List<C> found = Added.ALL.stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .filter(wanted)
                .toList();
        if (found.size() > 1) {
            throw new UsageException("The codecs %s and %s have the same id or name: take one off the class path"
                    .formatted(
                            found.get(0).getClass().getName(),
                            found.get(1).getClass().getName()));
        }
        return found.isEmpty() ? null : found.get(0);
    }
}
