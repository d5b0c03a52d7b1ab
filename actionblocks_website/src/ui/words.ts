const PLACES = ["1st", "2nd", "3rd"];

export function placeName(place: number): string {
  return PLACES[place - 1] ?? `${place}th`;
}

export function winCount(wins: number): string {
  return wins === 1 ? "1 win" : `${wins} wins`;
}
