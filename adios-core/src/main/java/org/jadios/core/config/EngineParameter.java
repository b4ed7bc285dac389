package org.jadios.core.config;

import java.util.function.Function;
import org.jadios.parameter.ConfigEntry;

/**
 * A parameter that belongs to one engine. The engine lists it in {@link EngineDeclaration#parameters} and reads its value
 * with {@link Settings#get}. Keep such constants out of the engine's {@code Format} class, which every first open loads.
 *
 * @param name the name, which users may type in any case
 * @param defaultValue the value if the parameter is not set
 * @param parser converts what the user typed, or throws {@link ConfigEntry#invalid}; such as {@code ConfigEntry::flag}
 * @param <T> the type of the value
 */
public record EngineParameter<T>(String name, T defaultValue, Function<ConfigEntry, T> parser) {}
