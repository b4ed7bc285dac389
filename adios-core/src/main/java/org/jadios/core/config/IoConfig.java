package org.jadios.core.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.codec.Compression;

/**
 * The engine, parameters and operations of one IO: what its file entry says, with the program's calls on top.
 *
 * <p>A program's call fails at once. A file is often shared with programs that use ADIOS2, so what it asks for fails
 * only where it matters: a bad value when its IO is declared, an engine or a storage that we lack when that IO opens
 * something, and what only concerns writing when it opens a writer. Until then the program can override it.
 */
public final class IoConfig {
    private static final List<String> ENGINES = List.of("BP5", "HDF5", "BP4", "BP3");

    private final String origin;
    private final Consumer<String> notices;
    private final Map<String, ConfigEntry> foreign = new LinkedHashMap<>();
    private final List<ConfigEntry> transports = new ArrayList<>();
    private final List<Operation> unchecked = new ArrayList<>();
    private final Map<String, Compression> operations = new HashMap<>();
    private ConfigEntry engine;
    private Settings settings = Settings.DEFAULTS;

    /** Creates the configuration of an IO that no file mentions. */
    public IoConfig(String ioName) {
        this(ioName, 0);
    }

    /** Creates the configuration of an IO that no file mentions, for the given rank. Only rank 0 logs warnings. */
    public IoConfig(String ioName, int rank) {
        origin = "IO " + Spelling.quote(ioName);
        notices = ConfigWarnings.forRank(rank);
        engine = new ConfigEntry("engine", "", origin);
    }

    void apply(IoSection section) {
        section.engines().forEach(named -> engine = named);
        Map<Parameter, ConfigEntry> seen = new HashMap<>();
        for (ConfigEntry entry : section.parameters()) {
            if (Adios2OnlyParameters.known(entry.key())) {
                foreign.put(Spelling.fold(entry.key()), entry);
                continue;
            }
            Parameter.named(entry.key())
                    .map(parameter -> seen.put(parameter, entry))
                    .ifPresent(earlier -> requireSame(earlier, entry));
            settings = settings.with(entry, notices);
        }
        transports.addAll(section.transports());
        unchecked.addAll(section.operations());
    }

    private static void requireSame(ConfigEntry earlier, ConfigEntry later) {
        if (!earlier.word().equals(later.word())) {
            throw new UsageException(later.say("%s is %s, but %s sets %s to %s; keep one of them"
                    .formatted(
                            later.key(),
                            Spelling.quote(later.value()),
                            earlier.origin(),
                            earlier.key(),
                            Spelling.quote(earlier.value()))));
        }
    }

    /** Names the engine. An unsupported one fails only in {@link #engine}. */
    public void setEngine(String engine) {
        this.engine = new ConfigEntry("engine", engine, origin);
    }

    /** Sets a parameter, or fails on a bad value. */
    public void setParameter(String key, String value) {
        settings = settings.withForWriting(new ConfigEntry(key, value, origin), notices);
        foreign.remove(Spelling.fold(key));
    }

    /** Adds an operation in place of any that the variable had, or fails on one that cannot be written. */
    public void addOperation(String variable, String operator, Map<String, String> parameters) {
        String where = origin + ", operation on " + Spelling.quote(variable);
        List<ConfigEntry> entries = parameters.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(parameter -> new ConfigEntry(parameter.getKey(), parameter.getValue(), where))
                .toList();
        adopt(new Operation(new ConfigEntry(variable, operator, origin), entries));
    }

    private void adopt(Operation operation) {
        String variable = operation.variable();
        operation
                .check(notices)
                .ifPresentOrElse(checked -> operations.put(variable, checked), () -> operations.remove(variable));
        unchecked.removeIf(other -> other.variable().equals(variable));
    }

    /** Returns {@code BP5}, {@code BP4}, {@code BP3} or {@code HDF5} if one was named. Called by every open. */
    public Optional<String> engine() {
        return switch (engine.word()) {
            // As in ADIOS2, these are BP5 unless the dataset is named like an HDF5 file.
            case "", "file", "bpfile", "bp" -> Optional.empty();
            case "filestream" -> Optional.of("BP5");
            default ->
                Optional.of(ENGINES.stream()
                        .filter(engine.word()::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new UnsupportedException(engine.say("the engine "
                                + Spelling.quote(engine.value())
                                + " is not supported: use BP5 or HDF5. A stream can follow a BP5 writer"))));
        };
    }

    /** Fails if the engine is one that jadios lacks. */
    public void checkEngine() {
        engine();
    }

    /** Returns the parameters. Called by every open. */
    public Settings settings() {
        if (!foreign.isEmpty() || !transports.isEmpty()) {
            // An engine that we lack is the cause, and its transports only follow from it.
            checkEngine();
            foreign.values().forEach(Adios2OnlyParameters::check);
            transports.forEach(Adios2OnlyParameters::checkLibrary);
        }
        return settings;
    }

    /** Returns the operations by variable name. Called when a writer opens. */
    public Map<String, Compression> operations() {
        foreign.values().forEach(entry -> settings.withForWriting(entry, notices));
        Map<String, Operation> byVariable = new LinkedHashMap<>();
        for (Operation operation : unchecked) {
            Operation earlier = byVariable.put(operation.variable(), operation);
            if (earlier != null) {
                throw new UnsupportedException(operation
                        .operator()
                        .say("%s already has an operation at %s, and a variable can have only one"
                                .formatted(
                                        Spelling.quote(operation.variable()),
                                        earlier.operator().origin())));
            }
        }
        byVariable.values().forEach(this::adopt);
        return Map.copyOf(operations);
    }
}
