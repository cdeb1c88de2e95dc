/** The web page. Each class here gathers what the template of its name shows; templates escape all of it. */
@NullMarked
package dev.tidemark.surface.http.page;

import org.jspecify.annotations.NullMarked;
