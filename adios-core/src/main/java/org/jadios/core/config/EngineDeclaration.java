package org.jadios.core.config;

import java.util.List;

/** What an engine declares about itself so that users can choose and configure it: names, file endings, parameters. */
public interface EngineDeclaration {
    /** Returns the engine's name as users see it, such as {@code BP5}. They may type it in any case. */
    String name();

    /** Returns further names that choose this engine. */
    default List<String> aliases() {
        return List.of();
    }

    /** Returns the lower-case endings, such as {@code .h5}, that choose this engine for writing when none is named. */
    default List<String> fileEndings() {
        return List.of();
    }

    /** Returns whether this engine writes a dataset for which neither a name nor a file ending chooses one. */
    default boolean isDefault() {
        return false;
    }

    /** Returns false if the engine only reads. */
    default boolean canWrite() {
        return true;
    }

    /** Returns the parameters that this engine has besides the common ones in {@link Settings}. */
    default List<EngineParameter<?>> parameters() {
        return List.of();
    }
}
