package org.jadios.core.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.codec.Encoder;
import org.jadios.codec.registry.Codecs;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;
import org.jadios.parameter.Spelling;

/**
 * The engine, parameters and operations of one IO. They start from the IO's entry in a configuration file, if any, and
 * the program's calls override them.
 *
 * <p>A mistake in a program's call fails at once. A file is often shared with programs that use ADIOS2, so its settings
 * fail as late as they can, and until then the program can override them. A bad value fails when its IO is declared. An
 * engine or a storage that jadios lacks fails when that IO opens a dataset. A setting that only concerns writing fails
 * when it opens a writer.
 */
public final class IoConfig {
    /** The name of the engine that switches output off, which is part of the core. */
    public static final String NULL_ENGINE = "Null";

    private final List<? extends EngineDeclaration> engines;
    private final String origin;
    private final Consumer<String> warnings;
    private final Map<String, ConfigEntry> adios2Only = new LinkedHashMap<>();
    private final List<ConfigEntry> transports = new ArrayList<>();
    private final List<OperationEntry> uncheckedOperations = new ArrayList<>();
    private final Map<String, Encoder> operations = new HashMap<>();
    private ConfigEntry engine;
    private Settings settings = Settings.DEFAULTS;

    /**
     * Creates the configuration of an IO with nothing set.
     *
     * @param rank the caller's rank; only rank 0 logs warnings
     * @param engines the engines on the class path
     */
    public IoConfig(String ioName, int rank, List<? extends EngineDeclaration> engines) {
        this.engines = engines;
        origin = "IO " + Spelling.quote(ioName);
        warnings = ConfigWarnings.forRank(rank);
        engine = new ConfigEntry("engine", "", origin);
    }

    void apply(IoSection section) {
        section.engines().forEach(named -> engine = named);
        Map<String, ConfigEntry> seen = new HashMap<>();
        for (ConfigEntry entry : section.parameters()) {
            String key = Spelling.normalize(entry.key());
            Optional<Parameter> common = Parameter.named(key);
            if (common.isPresent() || !engineParameters(key).isEmpty()) {
                ConfigEntry earlier = seen.put(common.map(Parameter::name).orElse(key), entry);
                if (earlier != null) {
                    requireSame(earlier, entry);
                }
            } else if (Adios2OnlyParameters.known(key)) {
                adios2Only.put(key, entry);
                continue;
            }
            set(entry);
        }
        transports.addAll(section.transports());
        uncheckedOperations.addAll(section.operations());
    }

    private static void requireSame(ConfigEntry earlier, ConfigEntry later) {
        if (!earlier.normalizedValue().equals(later.normalizedValue())) {
            throw new UsageException(later.message("%s is %s, but %s sets %s to %s; keep one of them"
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
        set(new ConfigEntry(key, value, origin));
        adios2Only.remove(Spelling.normalize(key));
    }

    private void set(ConfigEntry entry) {
        Optional<Parameter> common = Parameter.named(entry.key());
        if (common.isPresent()) {
            // An engine may declare the same name. Asking for that here would load every engine's parameters.
            settings = settings.with(common.get(), entry).withEngineParameter(entry);
            return;
        }
        List<EngineParameter<?>> declared = engineParameters(entry.key());
        if (!declared.isEmpty()) {
            requireValid(entry, declared);
            settings = settings.withEngineParameter(entry);
        } else if (Adios2OnlyParameters.known(entry.key())) {
            Adios2OnlyParameters.checkForWriter(entry);
        } else {
            warnings.accept(entry.message("ignoring the unknown parameter " + Spelling.quote(entry.key())
                    + Spelling.hint(entry.key(), parameterNames())));
        }
    }

    /** Returns the engines' own parameters of the given name. */
    private List<EngineParameter<?>> engineParameters(String key) {
        String name = Spelling.normalize(key);
        List<EngineParameter<?>> found = new ArrayList<>();
        for (EngineDeclaration declaration : engines) {
            for (EngineParameter<?> parameter : declaration.parameters()) {
                if (parameter.name().equalsIgnoreCase(name)) {
                    found.add(parameter);
                }
            }
        }
        return found;
    }

    /**
     * Fails unless one of the engines that have this parameter accepts the value. Which engine runs is not known before
     * an open, where {@link Settings#get} parses the value again.
     */
    private static void requireValid(ConfigEntry entry, List<EngineParameter<?>> declared) {
        for (int i = 0; i < declared.size(); i++) {
            try {
                Objects.requireNonNull(declared.get(i).parser().apply(entry));
                return;
            } catch (UsageException e) {
                if (i == declared.size() - 1) {
                    throw e;
                }
            }
        }
    }

    private List<String> parameterNames() {
        List<String> names = new ArrayList<>();
        for (Parameter parameter : Parameter.values()) {
            names.addAll(parameter.names());
        }
        engines.forEach(declaration -> declaration.parameters().forEach(parameter -> names.add(parameter.name())));
        names.addAll(Adios2OnlyParameters.NAMES);
        return names;
    }

    /** Adds an operation in place of any that the variable had, or fails on one that cannot be written. */
    public void addOperation(String variable, String operator, Map<String, String> parameters) {
        checkAndAdd(OperationEntry.of(variable, operator, parameters, origin));
    }

    private void checkAndAdd(OperationEntry operation) {
        String variable = operation.variable();
        String operator = operation.operator().normalizedValue();
        if (operator.equals("none") || operator.equals("null")) {
            operations.remove(variable);
        } else {
            operations.put(variable, Codecs.encoder(operation, warnings));
        }
        if (!uncheckedOperations.isEmpty()) {
            uncheckedOperations.removeIf(other -> other.variable().equals(variable));
        }
    }

    /** Returns the {@linkplain EngineDeclaration#name name} of the engine that the user chose, if any. */
    public Optional<String> engine() {
        String typed = engine.normalizedValue();
        // As in ADIOS2, these leave the choice to the dataset's file ending.
        if (List.of("", "file", "bpfile", "bp").contains(typed)) {
            return Optional.empty();
        }
        if (typed.equals("null") || typed.equals("nullcore")) {
            return Optional.of(NULL_ENGINE);
        }
        List<EngineDeclaration> known = new ArrayList<>(engines);
        known.addAll(List.of(OptionalEngine.values()));
        for (EngineDeclaration candidate : known) {
            if (isNamed(candidate, typed)) {
                return Optional.of(candidate.name());
            }
        }
        List<String> writers = known.stream()
                .filter(EngineDeclaration::canWrite)
                .map(EngineDeclaration::name)
                .distinct()
                .sorted()
                .toList();
        throw new UnsupportedException(
                engine.message("the engine %s is not supported: use %s, or Null to switch output off"
                        .formatted(Spelling.quote(engine.value()), String.join(", ", writers))));
    }

    private static boolean isNamed(EngineDeclaration candidate, String typed) {
        for (String alias : candidate.aliases()) {
            if (alias.equalsIgnoreCase(typed)) {
                return true;
            }
        }
        return candidate.name().equalsIgnoreCase(typed);
    }

    /** Fails if the engine is one that jadios lacks. */
    public void checkEngine() {
        engine();
    }

    /** Returns the parameters. Called by every open. */
    public Settings settings() {
        if (!adios2Only.isEmpty() || !transports.isEmpty()) {
            // Report an unsupported engine first: it is usually the reason for unsupported transports.
            checkEngine();
            adios2Only.values().forEach(Adios2OnlyParameters::check);
            transports.forEach(Adios2OnlyParameters::checkLibrary);
        }
        return settings;
    }

    /** Returns the operations by variable name. Called when a writer opens. */
    public Map<String, Encoder> operations() {
        for (ConfigEntry entry : adios2Only.values()) {
            Adios2OnlyParameters.checkForWriter(entry);
        }
        Map<String, OperationEntry> byVariable = new LinkedHashMap<>();
        for (OperationEntry operation : uncheckedOperations) {
            OperationEntry earlier = byVariable.put(operation.variable(), operation);
            if (earlier != null) {
                throw new UnsupportedException(operation
                        .operator()
                        .message("%s already has an operation at %s, and a variable can have only one"
                                .formatted(
                                        Spelling.quote(operation.variable()),
                                        earlier.operator().origin())));
            }
        }
        for (OperationEntry operation : byVariable.values()) {
            checkAndAdd(operation);
        }
        return Map.copyOf(operations);
    }
}
