// SPDX-License-Identifier: GPL-2.0-only
/* mixed SECONDS: everyday C++, most of it inlined from the standard library. */
#include <algorithm>
#include <ctime>
#include <map>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#define NOINLINE __attribute__((noinline))

namespace corpus
{
using Words = std::vector<std::string>;

NOINLINE Words invent(std::mt19937 &random)
{
	Words words(20000);

	for (auto &word : words)
		std::generate_n(std::back_inserter(word), 3 + random() % 18,
				[&] { return 'a' + random() % 8; });
	return words;
}

template <typename Map> NOINLINE size_t count(const Words &words)
{
	Map counts;

	for (const auto &word : words)
		counts[word]++;
	return counts.size();
}

NOINLINE size_t rank(Words words)
{
	std::sort(words.begin(), words.end());
	return std::unique(words.begin(), words.end()) - words.begin();
}

NOINLINE size_t search(const Words &words)
{
	const std::regex pattern("(ab|cd)+[e-h]*a");

	return std::count_if(words.begin(), words.begin() + 1000,
			     [&](const auto &word) { return std::regex_search(word, pattern); });
}

NOINLINE size_t report(const Words &words)
{
	std::ostringstream out;

	for (const auto &word : words)
		out << word << ' ' << word.size() / 7.0 << '\n';
	return out.str().size();
}

NOINLINE size_t tally(const Words &words)
{
	return count<std::map<std::string, int>>(words) +
	       count<std::unordered_map<std::string, int>>(words);
}

NOINLINE size_t analyse(std::mt19937 &random)
{
	auto words = invent(random);

	return tally(words) + rank(words) + search(words) + report(words);
}
} // namespace corpus

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? std::stod(argv[1]) : 1;
	std::mt19937 random;
	size_t sum = 0;

	while (std::clock() < seconds * CLOCKS_PER_SEC)
		sum += corpus::analyse(random);
	return !sum;
}
