// Encodes what happens once a rule, or a case of a matcher, has matched.
#pragma once

#include "ValueEncoder.h"

namespace tessel::encode {

/// Matching goes on at Declined if the combiner does not take a combine rule.
Label encodeMatch(const ValueEncoder &Values, form::Rule Matched, Label Declined);

} // namespace tessel::encode
