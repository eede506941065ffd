/** The traits of Python's `Header`. */
export interface State {
  title: string;
  size: string;
  notes: string[];
  working: string;
  error: string;
  choosing: boolean;
  studies: { title: string; size: string; note: string }[];
}
