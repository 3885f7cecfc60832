import type { Preview } from '@storybook/html-vite';
import '../stories/shared/page.css';
import '../stories/shared/widgets.css';

const preview: Preview = {
  parameters: {
    layout: 'fullscreen',
    options: {
      storySort: { order: ['Flights', 'Explore', 'Dictionary', 'Live feed', 'Scatter plot', 'Inspector'] },
    },
  },
};

export default preview;
