# List prices in dollars per million tokens. --price overrides them.
# cached is the price of input read from the provider's prompt cache.
claude-fable-5: {input: 10, cached: 1, output: 50}
claude-opus-4-8: {input: 5, cached: 0.5, output: 25}
claude-opus-4-7: {input: 5, cached: 0.5, output: 25}
claude-opus-4-6: {input: 5, cached: 0.5, output: 25}
claude-opus-4-5: {input: 5, cached: 0.5, output: 25}
claude-opus-4-1: {input: 15, cached: 1.5, output: 75}
claude-sonnet-4-6: {input: 3, cached: 0.3, output: 15}
claude-sonnet-4-5: {input: 3, cached: 0.3, output: 15}
claude-haiku-4-5: {input: 1, cached: 0.1, output: 5}
gpt-5.2: {input: 1.75, cached: 0.175, output: 14}
gpt-5.1: {input: 1.25, cached: 0.125, output: 10}
gpt-5: {input: 1.25, cached: 0.125, output: 10}
gpt-5-mini: {input: 0.25, cached: 0.025, output: 2}
gpt-5-nano: {input: 0.05, cached: 0.005, output: 0.4}
gpt-4.1: {input: 2, cached: 0.5, output: 8}
gpt-4.1-mini: {input: 0.4, cached: 0.1, output: 1.6}
gpt-4o: {input: 2.5, cached: 1.25, output: 10}
gpt-4o-mini: {input: 0.15, cached: 0.075, output: 0.6}
text-embedding-3-small: {input: 0.02}
text-embedding-3-large: {input: 0.13}
